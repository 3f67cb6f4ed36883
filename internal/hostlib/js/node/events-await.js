'use strict';
// events.once and events.on: waiting for an emitter or an EventTarget with promises.

const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require('node/validate');

// An option of on(), with which it yields each event's first argument and not the array of them all.
const firstArgumentOnly = Symbol('firstArgumentOnly');

function invalid(name, expected, value) {
  return require('node/errors').invalidArgType(name, expected, value);
}

function aborted(signal) {
  return require('node/errors').abortError(signal.reason);
}

function signalOf(options) {
  validateObject(options, 'options');
  const signal = options.signal;
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw aborted(signal);
  return signal;
}

// A set of listeners that are removed together.
class Subscriptions {
  removers = [];

  add(source, name, listener, once) {
    if (typeof source?.on === 'function') {
      if (once) source.once(name, listener);
      else source.on(name, listener);
      this.removers.push(() => source.removeListener(name, listener));
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(name, listener, { once });
      this.removers.push(() => source.removeEventListener(name, listener));
    } else {
      throw invalid('emitter', 'EventEmitter', source);
    }
  }

  addFailures(emitter, name, signal, fail, once) {
    if (name !== 'error' && typeof emitter.on === 'function') this.add(emitter, 'error', fail, once);
    if (signal) this.removers.push(listenForAbort(signal, () => fail(aborted(signal))));
  }

  clear() {
    for (const remove of this.removers.splice(0)) remove();
  }
}

function listenForAbort(signal, callback) {
  const { addListener, removeListener } = require('web/listeners');
  const listener = addListener(signal, { type: 'abort', callback, once: true, isUnstoppable: true });
  return () => removeListener(signal, listener);
}

function once(emitter, name, options = {}) {
  let signal;
  try {
    signal = signalOf(options);
  } catch (error) {
    return Promise.reject(error);
  }
  const arrival = new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    const succeed = (...args) => {
      subscriptions.clear();
      resolve(args);
    };
    const fail = (error) => {
      subscriptions.clear();
      reject(error);
    };
    subscriptions.add(emitter, name, succeed, true);
    subscriptions.addFailures(emitter, name, signal, fail, true);
  });
  // Node's is an async function that returns a promise, which costs the same ticks as this.
  return new Promise((resolve) => resolve(arrival));
}

function waterMark(name, value) {
  validateInteger(value, name, 1);
  return value;
}

function on(emitter, name, options = {}) {
  const signal = signalOf(options);
  const high = waterMark('options.highWaterMark', options.highWaterMark ?? Number.MAX_SAFE_INTEGER);
  const low = waterMark('options.lowWaterMark', options.lowWaterMark ?? 1);
  const subscriptions = new Subscriptions();
  const backlog = [];
  const readers = [];
  let failure = null;
  let isPaused = false;
  let isFinished = false;

  function deliver(...args) {
    const value = options[firstArgumentOnly] ? args[0] : args;
    if (readers.length > 0) {
      readers.shift().resolve({ value, done: false });
      return;
    }
    backlog.push(value);
    if (!isPaused && backlog.length > high) {
      isPaused = true;
      emitter.pause();
    }
  }

  function finish() {
    subscriptions.clear();
    isFinished = true;
    const end = { value: undefined, done: true };
    for (const reader of readers.splice(0)) reader.resolve(end);
    return Promise.resolve(end);
  }

  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    finish();
  }

  function next() {
    if (backlog.length > 0) {
      const value = backlog.shift();
      if (isPaused && backlog.length < low) {
        isPaused = false;
        emitter.resume();
      }
      return Promise.resolve({ value, done: false });
    }
    if (failure !== null) {
      const { error } = failure;
      failure = null;
      return Promise.reject(error);
    }
    if (isFinished) return finish();
    return new Promise((resolve, reject) => readers.push({ resolve, reject }));
  }

  subscriptions.add(emitter, name, deliver, false);
  subscriptions.addFailures(emitter, name, signal, fail, false);
  for (const closing of options.close ?? []) subscriptions.add(emitter, closing, finish, false);

  return {
    next,
    return: finish,
    throw(error) {
      if (!(error instanceof Error)) throw invalid('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

function addAbortListener(signal, listener) {
  if (signal === undefined) throw invalid('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateFunction(listener, 'listener');
  if (!signal.aborted) return { [Symbol.dispose]: listenForAbort(signal, listener) };
  queueMicrotask(() => listener());
  return { [Symbol.dispose]() {} };
}

module.exports = { once, on, addAbortListener, firstArgumentOnly };
