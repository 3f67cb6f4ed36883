'use strict';

// Node's timers and immediates. The event loop coerces delays and keeps the lists.
// A program may hold very many timers, so each has only the properties that differ from the defaults.

// The timers that the program has turned into numbers, which clearTimeout accepts too.
const numbered = {};

const inspectCustom = Symbol.for('nodejs.util.inspect.custom');

function checkCallback(callback) {
  if (typeof callback !== 'function') throw require('node/errors').invalidArgType('callback', 'function', callback);
}

function setRef(timer, keepsAlive) {
  timer._unrefed = !keepsAlive;
  binding.setRef(timer._handle, keepsAlive);
  return timer;
}

function arm(timer, givenDelay) {
  const { _onTimeout: callback, _timerArgs: args, _delay: delay, _repeats: repeats } = timer;
  timer._handle = binding.setTimer(repeats ? 'setInterval' : 'setTimeout', callback, args, timer, delay, repeats, givenDelay);
}

class Timeout {
  constructor(callback, delay, args, repeats) {
    checkCallback(callback);
    this._onTimeout = callback;
    this._delay = delay * 1;
    if (args.length > 0) this._timerArgs = args;
    if (repeats) this._repeats = true;
    arm(this, delay);
  }

  get _idleTimeout() {
    return this._onTimeout === null ? -1 : binding.timerDelay(this._delay);
  }

  get _repeat() {
    return this._repeats ? binding.timerDelay(this._delay) : null;
  }

  get _destroyed() {
    return !binding.isPending(this._handle);
  }

  refresh() {
    if (this._onTimeout === null) return this;
    binding.cancel(this._handle);
    arm(this);
    return setRef(this, !this._unrefed);
  }

  ref() {
    return setRef(this, true);
  }

  unref() {
    return setRef(this, false);
  }

  hasRef() {
    return !this._unrefed;
  }

  close() {
    clearTimeout(this);
    return this;
  }

  [inspectCustom]() {
    return require('node/shown-timers').shownTimeout(this);
  }

  [Symbol.toPrimitive]() {
    this._id ??= this._handle;
    numbered[this._id] = this;
    return this._id;
  }
}

class Immediate {
  constructor(callback, args) {
    checkCallback(callback);
    this._onImmediate = callback;
    this._handle = binding.queueImmediate('setImmediate', callback, args, this);
  }

  ref() {
    return setRef(this, true);
  }

  unref() {
    return setRef(this, false);
  }

  hasRef() {
    return !this._unrefed && binding.isPending(this._handle);
  }

  get _destroyed() {
    return !binding.isPending(this._handle);
  }

  [inspectCustom]() {
    return require('node/shown-timers').shownImmediate(this);
  }
}

function setTimeout(callback, delay, ...args) {
  return new Timeout(callback, delay, args, false);
}

function setInterval(callback, delay, ...args) {
  return new Timeout(callback, delay, args, true);
}

function setImmediate(callback, ...args) {
  return new Immediate(callback, args);
}

function clearTimeout(timerOrId) {
  const timer = typeof timerOrId === 'number' || typeof timerOrId === 'string' ? numbered[timerOrId] : timerOrId;
  if (!timer?._onTimeout) return;
  timer._onTimeout = null;
  if (timer._id !== undefined) delete numbered[timer._id];
  binding.cancel(timer._handle);
}

function clearInterval(timer) {
  clearTimeout(timer);
}

function clearImmediate(immediate) {
  if (!immediate?._onImmediate) return;
  immediate._onImmediate = null;
  binding.cancel(immediate._handle);
}

if (Symbol.dispose) {
  Timeout.prototype[Symbol.dispose] = Timeout.prototype.close;
  Immediate.prototype[Symbol.dispose] = function dispose() {
    clearImmediate(this);
  };
}

const promisified = Symbol.for('nodejs.util.promisify.custom');
const promises = () => require('core/timer-promises');
Object.defineProperty(setTimeout, promisified, { enumerable: true, get: () => promises().setTimeout });
Object.defineProperty(setImmediate, promisified, { enumerable: true, get: () => promises().setImmediate });

module.exports = {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
  get promises() {
    return promises();
  },
};
