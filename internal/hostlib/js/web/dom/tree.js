'use strict';
// The node tree. Each node keeps its links and data in a record, under its slots; these functions take records.

const ELEMENT = 1;
const TEXT = 3;
const COMMENT = 8;
const DOCUMENT = 9;
const DOCTYPE = 10;
const FRAGMENT = 11;

// Every element has a method under this key, called when it enters the page.
const onConnected = Symbol('onConnected');

const changes = {
  // Counts changes, so that an answer about the tree can be kept until the next one.
  version: 0,
  // Set by the first MutationObserver, and called with (target, type, details).
  notify: undefined,
  // Set once an element can have the focus, and called with each node that is about to be removed. It may run listeners.
  beforeRemoval: undefined,
};

function createRecord(node, type, name, data) {
  return {
    node,
    type,
    name,
    data,
    parent: null,
    first: null,
    last: null,
    previous: null,
    next: null,
    childChanges: 0,
    numbered: null,
  };
}

function nodeOf(record) {
  return record === null || record === undefined ? null : record.node;
}

function isElement(record) {
  return record.type === ELEMENT;
}

function changed(target, type, details) {
  changes.version++;
  changes.notify?.(target, type, details);
}

function childrenOf(parent) {
  const children = [];
  for (let child = parent.first; child !== null; child = child.next) children.push(child);
  return children;
}

// An element's place among its parent's elements, from 1. The last answer is kept, so numbering a growing list is quick.
function positionOf(record) {
  const { parent } = record;
  let position = 0;
  let each = record;
  for (; each !== null && each !== parent.numbered?.record; each = each.previous) {
    if (each.type === ELEMENT) position++;
  }
  if (each !== null) position += parent.numbered.position;
  parent.numbered = { record, position };
  return position;
}

// The node after `record` in tree order, within `root`.
function following(record, root) {
  if (record.first !== null) return record.first;
  for (let each = record; each !== root; each = each.parent) {
    if (each.next !== null) return each.next;
  }
  return null;
}

function findElement(root, test) {
  for (let each = root.first; each !== null; each = following(each, root)) {
    if (each.type === ELEMENT && test(each)) return each;
  }
  return null;
}

function filterElements(root, test) {
  const found = [];
  for (let each = root.first; each !== null; each = following(each, root)) {
    if (each.type === ELEMENT && test(each)) found.push(each);
  }
  return found;
}

// The nearest of `record` and its ancestors that passes the test.
function findUpward(record, test) {
  let each = record;
  while (each !== null && !test(each)) each = each.parent;
  return each;
}

function rootOf(record) {
  let root = record;
  while (root.parent !== null) root = root.parent;
  return root;
}

function contains(ancestor, record) {
  let each = record;
  while (each !== null && each !== ancestor) each = each.parent;
  return each !== null;
}

function isConnected(record) {
  return rootOf(record).type === DOCUMENT;
}

function textOf(root) {
  let text = '';
  for (let each = root.first; each !== null; each = following(each, root)) {
    if (each.type === TEXT) text += each.data;
  }
  return text;
}

// The elements are listed first, because one of them can run a script that changes the tree.
function tellConnected(roots) {
  const elements = [];
  for (const root of roots) {
    for (let each = root; each !== null; each = following(each, root)) {
      if (each.type === ELEMENT) elements.push(each.node);
    }
  }
  for (const element of elements) element[onConnected]();
}

function link(parent, child, before) {
  child.parent = parent;
  child.next = before;
  child.previous = before === null ? parent.last : before.previous;
  if (child.previous === null) parent.first = child;
  else child.previous.next = child;
  if (before === null) parent.last = child;
  else before.previous = child;
}

function unlink(child) {
  const { parent, previous, next } = child;
  if (previous === null) parent.first = next;
  else previous.next = next;
  if (next === null) parent.last = previous;
  else next.previous = previous;
  child.parent = null;
  child.previous = null;
  child.next = null;
}

function unlinkAll(parent, children, next) {
  for (const child of children) changes.beforeRemoval?.(child);
  if (children.some((child) => child.parent !== parent) || (next !== null && next.parent !== parent)) {
    const reason =
      "The node to be removed is no longer a child of this node. Perhaps it was moved in a 'blur' event handler?";
    throw require('web/idl').domError('NotFoundError', reason);
  }
  for (const child of children) unlink(child);
}

// Replaces the run of children `removed` with `added`, which have no parent, as one mutation. `before` follows both.
function splice(parent, removed, added, before) {
  if (removed.length === 0 && added.length === 0) return;
  if (removed.length > 0) unlinkAll(parent, removed, before);
  parent.childChanges++;
  if (removed.length > 0 || before !== null) parent.numbered = null;
  const previous = before === null ? parent.last : before.previous;
  for (const child of added) link(parent, child, before);
  changed(parent, 'childList', { added, removed, previous, next: before });
  if (added.length > 0 && isConnected(parent)) tellConnected(added);
}

function remove(child) {
  if (child.parent !== null) splice(child.parent, [child], [], child.next);
}

// Takes a node from where it is, and gives what inserting it adds: itself, or a fragment's children.
function take(record) {
  if (record.type !== FRAGMENT) {
    remove(record);
    return [record];
  }
  const children = childrenOf(record);
  splice(record, children, [], null);
  return children;
}

function insert(parent, record, before) {
  const anchor = before === record ? record.next : before;
  splice(parent, [], take(record), anchor);
}

function replace(child, record) {
  if (child === record) return;
  const added = take(record);
  splice(child.parent, [child], added, child.next);
}

// `record` is null to leave the parent empty.
function replaceChildren(parent, record) {
  const added = record === null ? [] : take(record);
  splice(parent, childrenOf(parent), added, null);
}

function setData(record, data) {
  const oldValue = record.data;
  record.data = data;
  changed(record, 'characterData', { oldValue });
}

module.exports = {
  ELEMENT,
  TEXT,
  COMMENT,
  DOCUMENT,
  DOCTYPE,
  FRAGMENT,
  onConnected,
  changes,
  changed,
  createRecord,
  nodeOf,
  isElement,
  childrenOf,
  positionOf,
  following,
  findElement,
  filterElements,
  findUpward,
  rootOf,
  contains,
  isConnected,
  textOf,
  splice,
  remove,
  insert,
  replace,
  replaceChildren,
  setData,
};
