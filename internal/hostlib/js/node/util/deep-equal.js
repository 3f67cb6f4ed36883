'use strict';

// Deep comparison, as assert and util.isDeepStrictEqual define it.

const isObject = (value) => value !== null && typeof value === 'object';
const tagOf = (value) => Object.prototype.toString.call(value);
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
const kindOf = (value) => (Array.isArray(value) ? 'Array' : binding.kindOf(value).replace('Proxy', 'Object'));

// biome-ignore lint/suspicious/noDoubleEquals: this is the loose comparison that assert.equal promises.
const looselyEqual = (a, b) => a == b || Object.is(a, b);

class Comparison {
  // A partial comparison allows `actual` to have more than `expected`.
  constructor({ strict = true, partial = false, skipPrototype = partial }) {
    Object.assign(this, { strict, partial, skipPrototype });
    this.inProgress = [];
  }

  equal(actual, expected) {
    if (!isObject(actual) || !isObject(expected)) {
      return this.strict
        ? Object.is(actual, expected)
        : !isObject(actual) && !isObject(expected) && looselyEqual(actual, expected);
    }
    if (actual === expected || this.inProgress.some(([a, b]) => a === actual && b === expected)) return true;
    if (this.strict && !this.skipPrototype && Object.getPrototypeOf(actual) !== Object.getPrototypeOf(expected))
      return false;
    if (tagOf(actual) !== tagOf(expected) || kindOf(actual) !== kindOf(expected)) return false;
    this.inProgress.push([actual, expected]);
    const result = this.sameContents(actual, expected) && this.sameProperties(actual, expected);
    this.inProgress.pop();
    return result;
  }

  sameContents(actual, expected) {
    switch (kindOf(actual)) {
      case 'Array':
      case 'TypedArray':
        return this.partial ? this.hasInOrder(actual, expected) : actual.length === expected.length;
      case 'Map':
      case 'Set':
        return (this.partial || actual.size === expected.size) && this.hasMembers(actual, expected);
      case 'ArrayBuffer':
      case 'DataView':
        return binding.compareBytes(actual, expected) === 0;
      case 'RegExp':
        return `${actual}` === `${expected}` && actual.lastIndex === expected.lastIndex;
      case 'Error':
        return ['name', 'message', 'cause', 'errors'].every((key) => this.equal(actual[key], expected[key]));
      case 'WeakMap':
      case 'WeakSet':
      case 'Promise':
        return false;
      case 'Object':
      case 'Arguments':
        return tagOf(actual) !== '[object URL]' || actual.href === expected.href;
      default:
        return Object.is(actual.valueOf(), expected.valueOf());
    }
  }

  hasInOrder(actual, expected) {
    let found = 0;
    for (const item of actual) if (found < expected.length && this.equal(item, expected[found])) found++;
    return found === expected.length;
  }

  hasMembers(actual, expected) {
    const isMap = kindOf(actual) === 'Map';
    const isShared = (key) =>
      actual.has(key) && expected.has(key) && (!isMap || this.equal(actual.get(key), expected.get(key)));
    const unshared = (collection) => [...collection].filter((member) => !isShared(isMap ? member[0] : member));
    const candidates = unshared(actual);
    return unshared(expected).every((member) => {
      const index = candidates.findIndex((candidate) => this.equal(candidate, member));
      return index >= 0 && candidates.splice(index, 1);
    });
  }

  keysOf(object) {
    const symbols = this.strict ? Object.getOwnPropertySymbols(object) : [];
    return [...Object.keys(object), ...symbols.filter((symbol) => isEnumerable(object, symbol))];
  }

  sameProperties(actual, expected) {
    if (this.partial && kindOf(actual).endsWith('Array')) return true;
    const keys = this.keysOf(expected);
    if (!this.partial && keys.length !== this.keysOf(actual).length) return false;
    return keys.every((key) => isEnumerable(actual, key) && this.equal(actual[key], expected[key]));
  }
}

const deepEqual = (actual, expected, mode = {}) => new Comparison(mode).equal(actual, expected);

module.exports = { deepEqual, looselyEqual };
