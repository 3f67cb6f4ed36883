'use strict';
// The members shared by nodes that can have children, and by nodes that can be children.

const { slots, hostKey, requireArguments, describeClass } = require('web/idl');
const { Node, checkInsertion, createText } = require('web/dom/node');
const tree = require('web/dom/tree');

const collections = () => require('web/dom/collections');
const selectors = () => require('web/dom/selectors');

function nearestElement(record, link) {
  let each = record;
  while (each !== null && !tree.isElement(each)) each = each[link];
  return tree.nodeOf(each);
}

// Turns the arguments of append() and its kin into one node to insert.
function gather(place, parent, values) {
  const records = values.map((value) => (value instanceof Node ? value[slots] : createText(`${value}`)));
  for (const record of records) checkInsertion(place, parent, record);
  if (records.length === 1) return records[0];
  const fragment = new DocumentFragment()[slots];
  for (const record of records) tree.insert(fragment, record, null);
  return fragment;
}

// The nearest sibling that is not about to be moved.
function stayingSibling(record, link, values) {
  let each = record[link];
  while (each !== null && values.includes(each.node)) each = each[link];
  return each;
}

function placeOf(node, method) {
  const owner = tree.isElement(node[slots])
    ? 'Element'
    : node[slots].type === tree.FRAGMENT
      ? 'DocumentFragment'
      : 'Document';
  return `${owner}.${method}`;
}

const parentMembers = {
  get children() {
    const record = this[slots];
    const find = () => tree.childrenOf(record).filter(tree.isElement);
    record.children ??= collections().liveList(collections().HTMLCollection, find, record);
    return record.children;
  },

  get childElementCount() {
    return tree.childrenOf(this[slots]).filter(tree.isElement).length;
  },

  get firstElementChild() {
    return nearestElement(this[slots].first, 'next');
  },

  get lastElementChild() {
    return nearestElement(this[slots].last, 'previous');
  },

  append(...values) {
    tree.insert(this[slots], gather(placeOf(this, 'append'), this[slots], values), null);
  },

  prepend(...values) {
    const record = gather(placeOf(this, 'prepend'), this[slots], values);
    tree.insert(this[slots], record, this[slots].first);
  },

  replaceChildren(...values) {
    tree.replaceChildren(this[slots], gather(placeOf(this, 'replaceChildren'), this[slots], values));
  },

  querySelector(selector) {
    const place = placeOf(this, 'querySelector');
    requireArguments(place, arguments.length, 'selectors');
    return tree.nodeOf(selectors().selectFirst(place, this[slots], `${selector}`));
  },

  querySelectorAll(selector) {
    const place = placeOf(this, 'querySelectorAll');
    requireArguments(place, arguments.length, 'selectors');
    return collections().fixedList(selectors().selectAll(place, this[slots], `${selector}`));
  },

  getElementsByTagName(name) {
    return selectors().liveSelection(this[slots], { tag: `${name}` === '*' ? '' : `${name}`.toLowerCase() });
  },

  getElementsByClassName(names) {
    return selectors().liveSelection(this[slots], { classes: require('web/dom/attributes').splitTokens(`${names}`) });
  },
};

const childMembers = {
  get previousElementSibling() {
    return nearestElement(this[slots].previous, 'previous');
  },

  get nextElementSibling() {
    return nearestElement(this[slots].next, 'next');
  },

  before(...values) {
    const { parent } = this[slots];
    if (parent === null) return;
    const previous = stayingSibling(this[slots], 'previous', values);
    const record = gather('Element.before', parent, values);
    tree.insert(parent, record, previous === null ? parent.first : previous.next);
  },

  after(...values) {
    const { parent } = this[slots];
    if (parent === null) return;
    const next = stayingSibling(this[slots], 'next', values);
    tree.insert(parent, gather('Element.after', parent, values), next);
  },

  replaceWith(...values) {
    const { parent } = this[slots];
    if (parent === null) return;
    const next = stayingSibling(this[slots], 'next', values);
    const record = gather('Element.replaceWith', parent, values);
    if (this[slots].parent === parent) tree.replace(this[slots], record);
    else tree.insert(parent, record, next);
  },

  remove() {
    tree.remove(this[slots]);
  },
};

function mixIn(Class, members) {
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}

class DocumentFragment extends Node {
  constructor() {
    super(hostKey, tree.FRAGMENT, '#document-fragment');
  }

  getElementById(id) {
    return tree.nodeOf(selectors().findByParts(this[slots], { id: `${id}` }));
  }
}

mixIn(DocumentFragment, parentMembers);
describeClass(DocumentFragment);

module.exports = { DocumentFragment, parentMembers, childMembers, mixIn };
