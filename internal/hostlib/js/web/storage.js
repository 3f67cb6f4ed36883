'use strict';
// localStorage and sessionStorage. They start empty and live in memory. The storage event goes only to other pages.

const { slots, hostKey, requireHostKey, requireArguments, describeClass } = require('web/idl');
const { namedProperties } = require('web/named-properties');

// Until a key has been written or removed, a real page could find what an earlier visit left.
function leftOver(state, key, value) {
  if (state.wasCleared || state.touched.has(key)) return value;
  return binding.simulated('Storage starts empty, as on a first visit.', value);
}

function keysOf(state) {
  return leftOver(state, undefined, Array.from(state.values.keys()));
}

function read(state, key) {
  return leftOver(state, key, state.values.get(key));
}

class Storage {
  constructor(key) {
    requireHostKey('Storage', key);
    this[slots] = { values: new Map(), touched: new Set(), wasCleared: false };
  }

  get length() {
    return keysOf(this[slots]).length;
  }

  key(index) {
    return keysOf(this[slots])[index] ?? null;
  }

  getItem(key) {
    requireArguments('Storage.getItem', arguments.length, 'key');
    return read(this[slots], `${key}`) ?? null;
  }

  setItem(key, value) {
    requireArguments('Storage.setItem', arguments.length, 'key', 'value');
    this[slots].values.set(`${key}`, `${value}`);
    this[slots].touched.add(`${key}`);
  }

  removeItem(key) {
    this[slots].values.delete(`${key}`);
    this[slots].touched.add(`${key}`);
  }

  clear() {
    this[slots].values.clear();
    this[slots].wasCleared = true;
  }
}

describeClass(Storage);

function createStorage() {
  const storage = new Storage(hostKey);
  return namedProperties(storage, {
    names: () => keysOf(storage[slots]),
    read: (key) => read(storage[slots], key),
    write: (key, value) => storage.setItem(key, value),
    erase: (key) => storage.removeItem(key),
  });
}

module.exports = { Storage, localStorage: createStorage(), sessionStorage: createStorage() };
