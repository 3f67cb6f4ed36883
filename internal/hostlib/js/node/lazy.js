'use strict';

// Gives `target` members that are loaded on first use, and can be assigned like any other.
module.exports = function defineLazily(target, loaders) {
  for (const name of Object.keys(loaders)) {
    const set = (value) => Object.defineProperty(target, name, { value, writable: true })[name];
    Object.defineProperty(target, name, { enumerable: true, configurable: true, get: () => set(loaders[name]()), set });
  }
  return target;
};
