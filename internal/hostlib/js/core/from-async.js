'use strict';

async function fromAsync(items, map = undefined, thisArg = undefined) {
  if (map !== undefined && typeof map !== 'function') throw require('core/type-errors').notAFunction(map, '');
  const result = typeof this === 'function' && this.prototype ? new this() : [];
  let length = 0;
  const add = (value) => Object.defineProperty(result, length++, { value, writable: true, enumerable: true, configurable: true });
  if (items[Symbol.asyncIterator] != null || items[Symbol.iterator] != null) {
    for await (const item of items) add(map ? await map.call(thisArg, item, length) : item);
  } else {
    // The array is only for its RangeError.
    for (const { length: count } = new Array(Math.max(0, Math.trunc(items.length) || 0)); length < count; ) {
      const item = await items[length];
      add(map ? await map.call(thisArg, item, length) : item);
    }
  }
  result.length = length;
  return result;
}

module.exports = { fromAsync };
