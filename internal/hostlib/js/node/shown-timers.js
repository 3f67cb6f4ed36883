'use strict';

// A timer or an immediate with the fields that Node shows. Its IDs and start time differ from run to run there.

class Timeout {}
class Immediate {}
class TimersList {
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return '[TimersList]';
  }
}

function bookkeeping(timer) {
  return { [Symbol('asyncId')]: timer._handle, [Symbol('triggerId')]: 1, [Symbol('kAsyncContextFrame')]: undefined };
}

function shownTimeout(timer) {
  const list = timer._destroyed ? null : new TimersList();
  return Object.assign(new Timeout(), {
    _idleTimeout: timer._idleTimeout,
    _idlePrev: list,
    _idleNext: list,
    _idleStart: Math.floor(binding.now()),
    _onTimeout: timer._onTimeout,
    _timerArgs: timer._timerArgs,
    _repeat: timer._repeat,
    _destroyed: timer._destroyed,
    [Symbol('refed')]: timer.hasRef(),
    [Symbol('kHasPrimitive')]: timer._id !== undefined,
    ...bookkeeping(timer),
  });
}

function shownImmediate(immediate) {
  return Object.assign(new Immediate(), {
    _idleNext: null,
    _idlePrev: null,
    _onImmediate: immediate._onImmediate,
    _argv: undefined,
    _destroyed: !binding.isPending(immediate._handle),
    [Symbol('refed')]: immediate.hasRef(),
    ...bookkeeping(immediate),
  });
}

module.exports = { shownTimeout, shownImmediate };
