'use strict';
// Stands for something that the host has and we lack. It can be imported and passed around, but not used.

const made = new Map();

// Code asks for these to learn what kind of thing it has.
const PROBES = new Set(['then', '__esModule', 'toJSON', 'inspect']);

function missing(name) {
  if (made.has(name)) return made.get(name);
  // Without `prototype` of its own, a class could not extend it.
  const standIn = function () {
    throw require('node/errors').unsupported(name);
  };
  Object.defineProperty(standIn, 'name', { value: name });
  const proxy = new Proxy(standIn, {
    get: (target, key) => (typeof key === 'symbol' || key in target || PROBES.has(key) ? target[key] : missing(`${name}.${key}`)),
  });
  made.set(name, proxy);
  return proxy;
}

module.exports = missing;
