'use strict';

// node:timers/promises.

const { Promise } = require('core/promise');

const abortError = (signal) => require('node/errors').abortError(signal.reason);

function checkOptions(options) {
  if (options === undefined) return {};
  const { validateObject, validateAbortSignal, validateBoolean } = require('node/validate');
  validateObject(options, 'options');
  validateAbortSignal(options.signal, 'options.signal');
  if (options.ref !== undefined) validateBoolean(options.ref, 'options.ref');
  if (options.signal?.aborted) throw abortError(options.signal);
  return options;
}

function checkDelay(delay) {
  if (delay !== undefined && typeof delay !== 'number') {
    throw require('node/errors').invalidArgType('delay', 'number', delay);
  }
  return delay ?? 1;
}

// schedule(resolve) starts the job and returns its handle.
function wait(options, schedule) {
  let signal;
  let onAbort;
  const promise = new Promise((resolve, reject) => {
    const checked = checkOptions(options);
    const handle = schedule(resolve);
    if (checked.ref === false) binding.setRef(handle, false);
    signal = checked.signal;
    onAbort = () => {
      binding.cancel(handle);
      reject(abortError(signal));
    };
    signal?.addEventListener('abort', onAbort);
  });
  if (signal === undefined) return promise;
  // Node removes the listener in a finally behind two wrappers, which shows as five more microtask ticks.
  return new Promise((resolve, reject) => {
    new Promise((pass, fail) => promise.then(pass, fail))
      .finally(() => signal.removeEventListener('abort', onAbort))
      .then(resolve, reject);
  });
}

function setTimeout(delay, value, options) {
  return wait(options, (resolve) => binding.setTimer('setTimeout', resolve, [value], undefined, checkDelay(delay), false, delay));
}

function setImmediate(value, options) {
  return wait(options, (resolve) => binding.queueImmediate('setImmediate', resolve, [value]));
}

function setInterval(delay, value, options) {
  return require('core/interval-ticks')(value, () => ({ delay: checkDelay(delay), ...checkOptions(options) }));
}

class Scheduler {
  constructor() {
    throw require('node/errors').codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
  }

  wait(delay, options) {
    return setTimeout(delay, undefined, options);
  }

  yield() {
    return setImmediate();
  }
}

const scheduler = Object.create(Scheduler.prototype);

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
