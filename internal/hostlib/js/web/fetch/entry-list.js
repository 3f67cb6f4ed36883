'use strict';
// What Headers and FormData share: reading as a list of names and values.

// `pairsOf` gives an object's [name, value] pairs in their order of iteration.
function makePairIterable(Class, pairsOf) {
  Object.assign(Class.prototype, {
    entries() {
      return pairsOf(this)
        .map(([name, value]) => [name, value])
        .values();
    },
    keys() {
      return pairsOf(this)
        .map(([name]) => name)
        .values();
    },
    values() {
      return pairsOf(this)
        .map(([, value]) => value)
        .values();
    },
    forEach(callback, thisArg) {
      for (const [name, value] of pairsOf(this)) callback.call(thisArg, value, name, this);
    },
  });
  Class.prototype[Symbol.iterator] = Class.prototype.entries;
}

function valuesNamed(pairs, name) {
  return pairs.filter((pair) => pair[0] === name).map((pair) => pair[1]);
}

function without(pairs, name) {
  return pairs.filter((pair) => pair[0] !== name);
}

// The new value takes the place of the first that has its name.
function withOnly(pairs, name, value) {
  const first = pairs.findIndex((pair) => pair[0] === name);
  if (first < 0) return [...pairs, [name, value]];
  return [...pairs.slice(0, first), [name, value], ...without(pairs.slice(first), name)];
}

module.exports = { makePairIterable, valuesNamed, without, withOnly };
