'use strict';
// Node's EventEmitter. It is a plain function because old code inherits with
// EventEmitter.call(this) or copies the prototype's members onto another object.

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const shapeMode = Symbol('shapeMode');
const captures = Symbol('kCapture');

let defaultMaxListeners = 10;

function check(isValid, name, expected, value) {
  if (!isValid) throw require('node/errors').invalidArgType(name, expected, value);
}

function checkListener(listener) {
  check(typeof listener === 'function', 'listener', 'function', listener);
}

function checkLimit(name, limit) {
  check(typeof limit === 'number', name, 'number', limit);
  if (!(limit >= 0)) throw require('node/errors').outOfRange(name, '>= 0', limit);
}

function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

EventEmitter.init = function init(options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    forgetAll(this);
  }
  this._maxListeners = this._maxListeners || undefined;
  this[shapeMode] = false;
  const capture = options?.captureRejections;
  if (capture) check(capture === true, 'options.captureRejections', 'boolean', capture);
  this[captures] = capture || EventEmitter.prototype[captures];
};

function forgetAll(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

// _events holds a lone listener bare and several in an array: packages read it, and console.log shows it.
function stored(emitter, name) {
  const entry = emitter._events?.[name];
  if (entry === undefined) return [];
  return typeof entry === 'function' ? [entry] : entry;
}

function unwrapped(listener) {
  return listener.listener ?? listener;
}

function add(emitter, name, listener, atFront) {
  checkListener(listener);
  if (emitter._events === undefined) forgetAll(emitter);
  if (emitter._events.newListener !== undefined) emitter.emit('newListener', name, unwrapped(listener));

  if (emitter._events[name] === undefined) {
    emitter._events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  const listeners = stored(emitter, name);
  if (atFront) listeners.unshift(listener);
  else listeners.push(listener);
  emitter._events[name] = listeners;

  const limit = limitOf(emitter);
  if (limit > 0 && listeners.length > limit && !listeners.warned) {
    listeners.warned = true;
    require('node/events-leak').warnOfEmitterLeak(emitter, name, listeners.length, limit);
  }
  return emitter;
}

function limitOf(emitter) {
  return emitter._maxListeners ?? defaultMaxListeners;
}

function firingOnce(emitter, name, listener) {
  checkListener(listener);
  let hasFired = false;
  function onceWrapper(...args) {
    if (hasFired) return undefined;
    emitter.removeListener(name, wrapper);
    hasFired = true;
    return listener.apply(emitter, args);
  }
  const wrapper = onceWrapper.bind(emitter);
  wrapper.listener = listener;
  return wrapper;
}

function unhandledError(value) {
  if (value instanceof Error) return value;
  let shown;
  try {
    shown = require('node/inspect')(value);
  } catch {
    shown = value;
  }
  const error = require('node/errors').codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`);
  error.context = value;
  return error;
}

function captureRejection(emitter, result, name, args) {
  try {
    const then = result.then;
    if (typeof then !== 'function') return;
    // The tick takes the 'error' event out of the promise chain, so that a throw is an uncaught exception.
    then.call(result, undefined, (reason) => process.nextTick(routeRejection, emitter, reason, name, args));
  } catch (error) {
    emitter.emit('error', error);
  }
}

function routeRejection(emitter, reason, name, args) {
  if (typeof emitter[captureRejectionSymbol] === 'function') {
    emitter[captureRejectionSymbol](reason, name, ...args);
    return;
  }
  // An async 'error' listener that rejects must not come back here for ever.
  const wasCapturing = emitter[captures];
  emitter[captures] = false;
  try {
    emitter.emit('error', reason);
  } finally {
    emitter[captures] = wasCapturing;
  }
}

const prototype = EventEmitter.prototype;
prototype._events = undefined;
prototype._eventsCount = 0;
prototype._maxListeners = undefined;
Object.defineProperty(prototype, captures, { value: false, writable: true });

prototype.setMaxListeners = function setMaxListeners(limit) {
  checkLimit('setMaxListeners', limit);
  this._maxListeners = limit;
  return this;
};

prototype.getMaxListeners = function getMaxListeners() {
  return limitOf(this);
};

prototype.emit = function emit(name, ...args) {
  if (name === 'error' && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
  const listeners = stored(this, name).slice();
  if (name === 'error' && listeners.length === 0) throw unhandledError(args[0]);
  for (let index = 0; index < listeners.length; index++) {
    const result = listeners[index].apply(this, args);
    if (this[captures] && result !== undefined && result !== null) captureRejection(this, result, name, args);
  }
  return listeners.length > 0;
};

prototype.addListener = function addListener(name, listener) {
  return add(this, name, listener, false);
};

prototype.on = prototype.addListener;

prototype.prependListener = function prependListener(name, listener) {
  return add(this, name, listener, true);
};

prototype.once = function once(name, listener) {
  this.on(name, firingOnce(this, name, listener));
  return this;
};

prototype.prependOnceListener = function prependOnceListener(name, listener) {
  this.prependListener(name, firingOnce(this, name, listener));
  return this;
};

prototype.removeListener = function removeListener(name, listener) {
  checkListener(listener);
  const listeners = stored(this, name);
  let index = listeners.length - 1;
  while (index >= 0 && listeners[index] !== listener && listeners[index].listener !== listener) index--;
  if (index < 0) return this;

  const [removed] = listeners.splice(index, 1);
  if (listeners.length === 1) this._events[name] = listeners[0];
  if (listeners.length === 0) forget(this, name);
  if (this._events.removeListener !== undefined) {
    this.emit('removeListener', name, listeners.length === 0 ? unwrapped(removed) : listener);
  }
  return this;
};

prototype.off = prototype.removeListener;

function forget(emitter, name) {
  delete emitter._events[name];
  emitter._eventsCount--;
}

prototype.removeAllListeners = function removeAllListeners(name) {
  if (this._events === undefined) return this;
  const isObserved = this._events.removeListener !== undefined;
  if (arguments.length === 0) {
    if (isObserved) {
      for (const each of Reflect.ownKeys(this._events)) {
        if (each !== 'removeListener') this.removeAllListeners(each);
      }
      this.removeAllListeners('removeListener');
    }
    forgetAll(this);
  } else if (isObserved) {
    for (const listener of stored(this, name).slice().reverse()) this.removeListener(name, listener);
  } else if (this._events[name] !== undefined) {
    forget(this, name);
  }
  return this;
};

prototype.listeners = function listeners(name) {
  return stored(this, name).map(unwrapped);
};

prototype.rawListeners = function rawListeners(name) {
  return stored(this, name).slice();
};

prototype.listenerCount = function listenerCount(name, listener) {
  const listeners = stored(this, name);
  if (listener === undefined || listener === null) return listeners.length;
  return listeners.filter((each) => each === listener || each.listener === listener).length;
};

prototype.eventNames = function eventNames() {
  return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
};

function checkTarget(name, target) {
  const { EventTarget } = require('web/event-target');
  check(target instanceof EventTarget, name, ['EventEmitter', 'EventTarget'], target);
}

EventEmitter.getEventListeners = function getEventListeners(emitter, name) {
  if (typeof emitter?.listeners === 'function') return emitter.listeners(name);
  checkTarget('emitter', emitter);
  return require('web/listeners')
    .listenersOf(emitter, name)
    .map((listener) => listener.callback);
};

EventEmitter.listenerCount = function listenerCount(emitter, name) {
  if (typeof emitter?.listenerCount === 'function') return emitter.listenerCount(name);
  return EventEmitter.getEventListeners(emitter, name).length;
};

EventEmitter.getMaxListeners = function getMaxListeners(emitter) {
  if (typeof emitter?.getMaxListeners === 'function') return limitOf(emitter);
  checkTarget('emitter', emitter);
  return require('node/events-leak').limitOfTarget(emitter);
};

EventEmitter.setMaxListeners = function setMaxListeners(limit = defaultMaxListeners, ...targets) {
  checkLimit('setMaxListeners', limit);
  if (targets.length === 0) defaultMaxListeners = limit;
  for (const target of targets) {
    if (typeof target?.setMaxListeners === 'function') {
      target.setMaxListeners(limit);
    } else {
      checkTarget('eventTargets', target);
      require('node/events-leak').setLimitOfTarget(target, limit);
    }
  }
};

EventEmitter.once = function once(emitter, name, options) {
  return require('node/events-await').once(emitter, name, options);
};

EventEmitter.on = function on(emitter, name, options) {
  return require('node/events-await').on(emitter, name, options);
};

EventEmitter.addAbortListener = function addAbortListener(signal, listener) {
  return require('node/events-await').addAbortListener(signal, listener);
};

EventEmitter.EventEmitter = EventEmitter;
EventEmitter.usingDomains = false;
EventEmitter.errorMonitor = errorMonitor;
EventEmitter.captureRejectionSymbol = captureRejectionSymbol;

Object.defineProperty(EventEmitter, 'EventEmitterAsyncResource', {
  enumerable: true,
  get: () => require('node/events-async-resource'),
});

Object.defineProperty(EventEmitter, 'captureRejections', {
  enumerable: true,
  get: () => prototype[captures],
  set(value) {
    check(typeof value === 'boolean', 'EventEmitter.captureRejections', 'boolean', value);
    prototype[captures] = value;
  },
});

Object.defineProperty(EventEmitter, 'defaultMaxListeners', {
  enumerable: true,
  get: () => defaultMaxListeners,
  set(limit) {
    checkLimit('defaultMaxListeners', limit);
    defaultMaxListeners = limit;
  },
});

module.exports = EventEmitter;
