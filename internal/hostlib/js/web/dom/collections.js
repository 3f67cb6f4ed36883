'use strict';
// Lists of nodes: fixed ones, and live ones that follow the tree.

const { slots, defineAccessor, describeClass } = require('web/idl');
const { changes, nodeOf } = require('web/dom/tree');

// Makes a class whose slots have items() iterable and countable, like an array.
function makeListLike(Class, hasIterationMethods) {
  const prototype = Class.prototype;
  defineAccessor(prototype, 'length', function get() {
    return this[slots].items().length;
  });
  prototype.item = function item(index) {
    return this[slots].items()[index] ?? null;
  };
  // It reads the list afresh at each step, so removing from a live list while looping skips items, as in a browser.
  prototype[Symbol.iterator] = function* iterate() {
    for (let index = 0; index < this.length; index++) yield this.item(index);
  };
  describeClass(Class);
  if (!hasIterationMethods) return;
  prototype.values = prototype[Symbol.iterator];
  prototype.keys = function keys() {
    return this[slots].items().keys();
  };
  prototype.entries = function entries() {
    return this[slots].items().entries();
  };
  prototype.forEach = function forEach(callback, thisArg) {
    const length = this.length;
    for (let index = 0; index < length && index < this.length; index++) {
      callback.call(thisArg, this.item(index), index, this);
    }
  };
}

class NodeList {}

class HTMLCollection {
  namedItem(name) {
    if (this[slots].namedItem !== undefined) return this[slots].namedItem(name);
    return this[slots].items().find((each) => each.id === name || each.getAttribute('name') === name) ?? null;
  }
}

makeListLike(NodeList, true);
makeListLike(HTMLCollection, false);

function indexOf(key) {
  return typeof key === 'string' && `${Number(key)}` === key ? Number(key) : -1;
}

const LIVE_ITEMS = {
  get(list, key) {
    if (key in list || typeof key !== 'string') return list[key];
    return (indexOf(key) >= 0 ? list.item(indexOf(key)) : list.namedItem?.(key)) ?? undefined;
  },
  has: (list, key) => key in list || list.item(indexOf(key)) !== null,
  ownKeys: (list) => Object.keys(list[slots].items()),
  getOwnPropertyDescriptor(list, key) {
    const value = list.item(indexOf(key));
    return value === null ? undefined : { value, enumerable: true, configurable: true };
  },
};

// Wraps a list-like object so that list[0] and list.name ask its items() each time.
function withLiveItems(list) {
  return new Proxy(list, LIVE_ITEMS);
}

// `find` gives records. It is asked again only after the tree has changed, or the children of `parent` if that is given.
function liveList(Class, find, parent = undefined) {
  let version = -1;
  let nodes;
  const list = new Class();
  list[slots] = {
    items() {
      const current = parent?.childChanges ?? changes.version;
      if (version !== current) nodes = find().map(nodeOf);
      version = current;
      return nodes;
    },
  };
  return withLiveItems(list);
}

function fixedList(records) {
  const nodes = records.map(nodeOf);
  const list = Object.assign(new NodeList(), nodes);
  list[slots] = { items: () => nodes };
  return list;
}

module.exports = { NodeList, HTMLCollection, makeListLike, withLiveItems, liveList, fixedList };
