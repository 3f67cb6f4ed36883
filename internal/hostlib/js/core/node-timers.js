'use strict';

// Node's timers and immediates. The event loop coerces delays and keeps the lists.

const handle = Symbol('handle');
const refed = Symbol('refed');
const label = Symbol('label');

// The timers that the program has turned into numbers, which clearTimeout accepts too.
const numbered = [];

function checkCallback(callback) {
  if (typeof callback !== 'function') throw require('node/errors').invalidArgType('callback', 'function', callback);
}

function setRef(timer, keepsAlive) {
  timer[refed] = keepsAlive;
  binding.setRef(timer[handle], keepsAlive);
  return timer;
}

function arm(timer) {
  const { _onTimeout: callback, _timerArgs: args, _idleTimeout: delay } = timer;
  timer[handle] = binding.setTimer(timer[label], callback, args, timer, delay, timer._repeat !== null);
}

class Timeout {
  constructor(name, callback, delay, args, repeats) {
    checkCallback(callback);
    this._idleTimeout = binding.timerDelay(delay * 1);
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? this._idleTimeout : null;
    this[refed] = true;
    this[label] = name;
    arm(this);
  }

  get _destroyed() {
    return !binding.isPending(this[handle]);
  }

  refresh() {
    if (this._onTimeout === null) return this;
    binding.cancel(this[handle]);
    arm(this);
    return setRef(this, this[refed]);
  }

  ref() {
    return setRef(this, true);
  }

  unref() {
    return setRef(this, false);
  }

  hasRef() {
    return this[refed];
  }

  close() {
    clearTimeout(this);
    return this;
  }

  [Symbol.toPrimitive]() {
    const index = numbered.indexOf(this);
    return index < 0 ? numbered.push(this) : index + 1;
  }
}

class Immediate {
  constructor(name, callback, args) {
    checkCallback(callback);
    this._onImmediate = callback;
    this._argv = args;
    this[refed] = true;
    this[handle] = binding.queueImmediate(name, callback, args, this);
  }

  ref() {
    return setRef(this, true);
  }

  unref() {
    return setRef(this, false);
  }

  hasRef() {
    return this[refed] && binding.isPending(this[handle]);
  }
}

function setTimeout(callback, delay, ...args) {
  return new Timeout('setTimeout', callback, delay, args, false);
}

function setInterval(callback, delay, ...args) {
  return new Timeout('setInterval', callback, delay, args, true);
}

function setImmediate(callback, ...args) {
  return new Immediate('setImmediate', callback, args);
}

function clearTimeout(timerOrId) {
  const timer = typeof timerOrId === 'number' || typeof timerOrId === 'string' ? numbered[timerOrId - 1] : timerOrId;
  if (!timer?._onTimeout) return;
  timer._onTimeout = null;
  timer._idleTimeout = -1;
  binding.cancel(timer[handle]);
}

function clearInterval(timer) {
  clearTimeout(timer);
}

function clearImmediate(immediate) {
  if (!immediate?._onImmediate) return;
  immediate._onImmediate = null;
  binding.cancel(immediate[handle]);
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
