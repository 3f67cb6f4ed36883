'use strict';
// localStorage and sessionStorage. They start empty and live in memory. The storage event goes only to other pages.

const { slots, hostKey, requireHostKey, requireArguments, describeClass } = require('web/idl');
const { namedProperties } = require('web/named-properties');

class Storage {
  constructor(key) {
    requireHostKey('Storage', key);
    this[slots] = new Map();
  }

  get length() {
    return this[slots].size;
  }

  key(index) {
    return Array.from(this[slots].keys())[index] ?? null;
  }

  getItem(key) {
    requireArguments('Storage.getItem', arguments.length, 'key');
    return this[slots].get(`${key}`) ?? null;
  }

  setItem(key, value) {
    requireArguments('Storage.setItem', arguments.length, 'key', 'value');
    this[slots].set(`${key}`, `${value}`);
  }

  removeItem(key) {
    this[slots].delete(`${key}`);
  }

  clear() {
    this[slots].clear();
  }
}

describeClass(Storage);

function createStorage() {
  const storage = new Storage(hostKey);
  return namedProperties(storage, {
    names: () => Array.from(storage[slots].keys()),
    read: (key) => storage[slots].get(key),
    write: (key, value) => storage.setItem(key, value),
    erase: (key) => storage.removeItem(key),
  });
}

binding.note('Storage starts empty, as on a first visit.');

module.exports = { Storage, localStorage: createStorage(), sessionStorage: createStorage() };
