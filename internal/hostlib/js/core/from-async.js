'use strict';

async function fromAsync(items, map = undefined, thisArg = undefined) {
  if (map !== undefined && typeof map !== 'function') throw require('core/type-errors').notAFunction(map, '');
  const result = [];
  if (items[Symbol.asyncIterator] != null || items[Symbol.iterator] != null) {
    for await (const item of items) result.push(map ? await map.call(thisArg, item, result.length) : item);
    return result;
  }
  for (let index = 0; index < items.length; index++) {
    const item = await items[index];
    result.push(map ? await map.call(thisArg, item, index) : item);
  }
  return result;
}

module.exports = { fromAsync };
