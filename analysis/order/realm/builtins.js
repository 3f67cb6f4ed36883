'use strict';
// The built-ins that only the predictor needs in JavaScript.

const iteratorPrototype = Iterator.prototype;

// Goes through an iterator whose next was read when the helper was called.
function* counted({ iterator, next }) {
  let index = 0;
  const direct = { next: () => next.call(iterator), return: () => close(iterator) };
  for (const value of { [Symbol.iterator]: () => direct }) yield [value, index++];
}

const open = (iterator) => ({ iterator, next: iterator.next });

const close = (iterator) => (iterator.return == null ? {} : iterator.return());

// A helper is a generator, except that it has no throw, and closes its source even if it has not started.
function helper(iterator, generate) {
  const generator = generate(counted(open(iterator)));
  let hasStarted = false;
  const methods = {
    __proto__: iteratorPrototype,
    next() {
      hasStarted = true;
      return generator.next();
    },
    return() {
      const result = generator.return();
      if (!hasStarted) {
        hasStarted = true;
        close(iterator);
      }
      return result;
    },
    [Symbol.toStringTag]: 'Iterator Helper',
  };
  return { __proto__: methods };
}

module.exports = {
  // Stands for forEach, map and their like on a list that is not known. `unknown(result)` gives a new unknown value.
  visitUnknown(callback, unknown) {
    while (unknown()) unknown(callback.call(unknown(), unknown(), unknown(), unknown(), unknown()));
  },

  // The methods of a typed array.
  *typedValues() {
    for (let index = 0; index < this.length; index++) yield this[index];
  },

  typedFill(value, start, end) {
    const number = +value;
    for (const index of [...Array(this.length).keys()].slice(start, end)) this[index] = number;
    return this;
  },

  typedJoin(separator) {
    return [...this].join(separator);
  },

  // The helpers of Iterator.prototype.
  map(mapper) {
    return helper(this, function* (source) {
      for (const [value, index] of source) yield mapper(value, index);
    });
  },

  flatMap(mapper) {
    return helper(this, function* (source) {
      for (const [value, index] of source) {
        const inner = mapper(value, index);
        if (Object(inner) !== inner) throw new TypeError('Iterator.prototype.flatMap called on non-object');
        for (const each of inner[Symbol.iterator] == null ? { [Symbol.iterator]: () => inner } : inner) yield each;
      }
    });
  },

  filter(predicate) {
    return helper(this, function* (source) {
      for (const [value, index] of source) if (predicate(value, index)) yield value;
    });
  },

  drop(count) {
    return helper(this, function* (source) {
      for (const [value, index] of source) if (index >= count) yield value;
    });
  },

  take(count) {
    const iterator = this;
    return helper(this, function* (source) {
      if (count === 0) return void close(iterator);
      for (const [value, index] of source) {
        yield value;
        if (index + 1 === count) return;
      }
    });
  },

  toArray() {
    return Array.from(counted(open(this)), ([value]) => value);
  },

  forEach(callback) {
    for (const [value, index] of counted(open(this))) callback(value, index);
  },

  find(predicate) {
    for (const [value, index] of counted(open(this))) if (predicate(value, index)) return value;
    return undefined;
  },

  some(predicate) {
    for (const [value, index] of counted(open(this))) if (predicate(value, index)) return true;
    return false;
  },

  every(predicate) {
    for (const [value, index] of counted(open(this))) if (!predicate(value, index)) return false;
    return true;
  },
};
