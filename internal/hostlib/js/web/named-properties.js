'use strict';
// Objects such as localStorage and element.dataset, on which any property name is a key of a store.

// A store has names(), read(key), write(key, value) and erase(key). The object's own members come first.
function namedProperties(object, store) {
  const isStored = (key) => typeof key === 'string' && !(key in object);
  return new Proxy(object, {
    get: (_, key) => (isStored(key) ? store.read(key) : object[key]),
    set(_, key, value) {
      if (isStored(key)) store.write(key, value);
      else object[key] = value;
      return true;
    },
    has: (_, key) => key in object || (isStored(key) && store.read(key) !== undefined),
    deleteProperty(_, key) {
      if (isStored(key)) store.erase(key);
      return true;
    },
    ownKeys: () => store.names(),
    getOwnPropertyDescriptor(_, key) {
      if (!store.names().includes(key)) return undefined;
      return { value: store.read(key), writable: true, enumerable: true, configurable: true };
    },
  });
}

function toDashed(name) {
  return Array.from(name, (char) => (char >= 'A' && char <= 'Z' ? `-${char.toLowerCase()}` : char)).join('');
}

function toCamelCase(name) {
  const [first, ...rest] = name.split('-');
  return first + rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

module.exports = { namedProperties, toDashed, toCamelCase };
