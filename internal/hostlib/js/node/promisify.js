'use strict';

const { validateFunction } = require('node/validate');

const custom = Symbol.for('nodejs.util.promisify.custom');

// On a function that calls back with several values: the names under which the promise gives them.
const resultNames = Symbol('customPromisifyArgs');

function markAsPromisified(fn) {
  return Object.defineProperty(fn, custom, { value: fn, configurable: true });
}

function promisify(original) {
  validateFunction(original, 'original');
  if (original[custom]) {
    validateFunction(original[custom], 'util.promisify.custom');
    return markAsPromisified(original[custom]);
  }
  const names = original[resultNames];
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error, ...values) => {
        if (error) reject(error);
        else if (names === undefined || values.length < 2) resolve(values[0]);
        else resolve(Object.fromEntries(names.map((name, index) => [name, values[index]])));
      });
    });
  }
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  return Object.defineProperties(markAsPromisified(promisified), Object.getOwnPropertyDescriptors(original));
}

promisify.custom = custom;
Object.defineProperty(promisify, 'resultNames', { value: resultNames });

module.exports = promisify;
