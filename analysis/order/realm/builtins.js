'use strict';
// The built-ins that only the predictor needs in JavaScript.

function* counted(iterator) {
  let index = 0;
  for (const value of { [Symbol.iterator]: () => iterator }) yield [value, index++];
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
  *map(mapper) {
    for (const [value, index] of counted(this)) yield mapper(value, index);
  },

  *flatMap(mapper) {
    for (const [value, index] of counted(this)) yield* mapper(value, index);
  },

  *filter(predicate) {
    for (const [value, index] of counted(this)) if (predicate(value, index)) yield value;
  },

  *drop(count) {
    for (const [value, index] of counted(this)) if (index >= count) yield value;
  },

  *take(count) {
    if (count < 1) return void this.return?.();
    for (const [value, index] of counted(this)) {
      yield value;
      if (index + 2 > count) return;
    }
  },

  forEach(callback) {
    for (const [value, index] of counted(this)) callback(value, index);
  },

  find(predicate) {
    for (const [value, index] of counted(this)) if (predicate(value, index)) return value;
    return undefined;
  },

  some(predicate) {
    for (const [value, index] of counted(this)) if (predicate(value, index)) return true;
    return false;
  },

  every(predicate) {
    for (const [value, index] of counted(this)) if (!predicate(value, index)) return false;
    return true;
  },
};
