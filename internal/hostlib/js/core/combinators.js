'use strict';

// Promise.all, allSettled, any and race.

const { newCapability, invokeThen } = require('core/promise');

// Passes each element, as a promise, to subscribe, and then calls finish. Whatever throws rejects the result.
function combine(Class, iterable, capability, subscribe, finish) {
  try {
    const { resolve } = Class;
    if (typeof resolve !== 'function') throw new TypeError('Promise resolve or reject function is not callable');
    if (typeof iterable?.[Symbol.iterator] !== 'function') throw require('core/type-errors').notIterable(iterable);
    for (const element of iterable) subscribe(resolve.call(Class, element));
    finish?.();
  } catch (error) {
    capability.reject(error);
  }
  return capability.promise;
}

// Collects one result for each element, in order. subscribe(promise, record) says how; done gets them all.
function gather(Class, iterable, capability, subscribe, done) {
  const results = [];
  let remaining = 1;
  const countDown = () => {
    if (--remaining === 0) done(results);
  };
  const addSlot = (promise) => {
    const index = results.push(undefined) - 1;
    let recorded = false;
    remaining++;
    subscribe(promise, (result) => {
      if (recorded) return;
      recorded = true;
      results[index] = result;
      countDown();
    });
  };
  return combine(Class, iterable, capability, addSlot, countDown);
}

function all(Class, iterable) {
  const capability = newCapability(Class);
  const subscribe = (promise, record) => invokeThen('Promise.all', promise, record, capability.reject);
  return gather(Class, iterable, capability, subscribe, capability.resolve);
}

function allSettled(Class, iterable) {
  const capability = newCapability(Class);
  const subscribe = (promise, record) =>
    invokeThen(
      'Promise.allSettled',
      promise,
      (value) => record({ status: 'fulfilled', value }),
      (reason) => record({ status: 'rejected', reason }),
    );
  return gather(Class, iterable, capability, subscribe, capability.resolve);
}

function any(Class, iterable) {
  const capability = newCapability(Class);
  const subscribe = (promise, record) => invokeThen('Promise.any', promise, capability.resolve, record);
  const fail = (reasons) => capability.reject(new AggregateError(reasons, 'All promises were rejected'));
  return gather(Class, iterable, capability, subscribe, fail);
}

function race(Class, iterable) {
  const capability = newCapability(Class);
  const subscribe = (promise) => invokeThen('Promise.race', promise, capability.resolve, capability.reject);
  return combine(Class, iterable, capability, subscribe);
}

module.exports = { all, allSettled, any, race };
