'use strict';
// Node, which every part of a page extends.

const idl = require('web/idl');
const { EventTarget } = require('web/event-target');
const { parentForEvent } = require('web/dispatch');
const tree = require('web/dom/tree');

const { slots, failure, domError } = idl;
const { ELEMENT, TEXT, COMMENT, DOCUMENT, DOCTYPE, FRAGMENT, nodeOf } = tree;

const POSITIONS = {
  DOCUMENT_POSITION_DISCONNECTED: 1,
  DOCUMENT_POSITION_PRECEDING: 2,
  DOCUMENT_POSITION_FOLLOWING: 4,
  DOCUMENT_POSITION_CONTAINS: 8,
  DOCUMENT_POSITION_CONTAINED_BY: 16,
};

function recordOf(value, place, position) {
  if (value instanceof Node) return value[slots];
  throw idl.wrongType(place, position, 'Node');
}

function checkInsertion(place, parent, record) {
  let reason;
  if (parent.data !== undefined || parent.type === DOCTYPE) reason = 'This node type does not support this method.';
  else if (tree.contains(record, parent)) reason = 'The new child element contains the parent.';
  else if (parent.type === DOCUMENT && record.type === TEXT) {
    reason = "Nodes of type '#text' may not be inserted inside nodes of type '#document'.";
  } else if (parent.type === DOCUMENT && record.type === ELEMENT && parent.node.documentElement !== null) {
    reason = 'Only one element on document allowed.';
  }
  if (reason !== undefined) throw domError('HierarchyRequestError', failure(place, reason));
}

function checkChild(place, parent, child, role) {
  if (child.parent !== parent) throw domError('NotFoundError', failure(place, `${role} is not a child of this node.`));
}

function createText(data) {
  const { Text } = require('web/dom/character-data');
  return new Text(data)[slots];
}

function shallowCopy(record) {
  if (record.type === DOCUMENT || record.type === DOCTYPE) throw idl.unsupported('Cloning a document');
  if (record.type !== ELEMENT) return new record.node.constructor(record.data)[slots];
  const copy = require('web/dom/elements').createElement(record.name, record.attributes, record.namespace);
  for (const key of ['value', 'checked', 'hasStarted']) copy[key] = record[key];
  return copy;
}

function copyChildren(record, copy) {
  for (const child of tree.childrenOf(record)) tree.insert(copy, copyChildren(child, shallowCopy(child)), null);
  if (record.content !== undefined) copyChildren(record.content, copy.content);
  return copy;
}

function areEqual(a, b) {
  if (a.type !== b.type || a.name !== b.name || a.data !== b.data || a.attributes?.size !== b.attributes?.size)
    return false;
  const [left, right] = [tree.childrenOf(a), tree.childrenOf(b)];
  return (
    Array.from(a.attributes ?? []).every(([name, value]) => b.attributes.get(name) === value) &&
    left.length === right.length &&
    left.every((child, index) => areEqual(child, right[index]))
  );
}

function normalize(parent) {
  for (const child of tree.childrenOf(parent)) {
    if (child.type !== TEXT) {
      normalize(child);
    } else if (child.data === '' || child.previous?.type === TEXT) {
      if (child.data !== '') tree.setData(child.previous, child.previous.data + child.data);
      tree.remove(child);
    }
  }
}

class Node extends EventTarget {
  constructor(key, type, name, data) {
    idl.requireHostKey(new.target.name, key);
    super();
    this[slots] = tree.createRecord(this, type, name, data);
  }

  [parentForEvent]() {
    return nodeOf(this[slots].parent);
  }

  get nodeType() {
    return this[slots].type;
  }

  get nodeName() {
    return this.tagName ?? this[slots].name;
  }

  get ownerDocument() {
    return this[slots].type === DOCUMENT ? null : require('web/dom/document').document;
  }

  get isConnected() {
    return tree.isConnected(this[slots]);
  }

  get parentElement() {
    const { parent } = this[slots];
    return parent?.type === ELEMENT ? parent.node : null;
  }

  get childNodes() {
    const record = this[slots];
    const { NodeList, liveList } = require('web/dom/collections');
    record.childNodes ??= liveList(NodeList, () => tree.childrenOf(record), record);
    return record.childNodes;
  }

  get nodeValue() {
    return this[slots].data ?? null;
  }

  set nodeValue(value) {
    if (this[slots].data !== undefined) tree.setData(this[slots], `${value ?? ''}`);
  }

  get textContent() {
    const record = this[slots];
    return record.type === ELEMENT || record.type === FRAGMENT ? tree.textOf(record) : this.nodeValue;
  }

  set textContent(value) {
    const record = this[slots];
    const text = `${value ?? ''}`;
    if (record.type !== ELEMENT && record.type !== FRAGMENT) this.nodeValue = text;
    else tree.replaceChildren(record, binding.isEmptyText(text) ? null : createText(text));
  }

  getRootNode() {
    return tree.rootOf(this[slots]).node;
  }

  hasChildNodes() {
    return this[slots].first !== null;
  }

  contains(other) {
    return other !== null && other !== undefined && tree.contains(this[slots], recordOf(other, 'Node.contains', 1));
  }

  isSameNode(other) {
    return this === other;
  }

  isEqualNode(other) {
    return other instanceof Node && areEqual(this[slots], other[slots]);
  }

  compareDocumentPosition(other) {
    const [own, given] = [this[slots], recordOf(other, 'Node.compareDocumentPosition', 1)];
    const { DOCUMENT_POSITION_PRECEDING: preceding, DOCUMENT_POSITION_FOLLOWING: following } = POSITIONS;
    const root = tree.rootOf(own);
    if (own === given) return 0;
    if (root !== tree.rootOf(given)) return POSITIONS.DOCUMENT_POSITION_DISCONNECTED;
    if (tree.contains(given, own)) return POSITIONS.DOCUMENT_POSITION_CONTAINS + preceding;
    if (tree.contains(own, given)) return POSITIONS.DOCUMENT_POSITION_CONTAINED_BY + following;
    let later = own;
    while (later !== null && later !== given) later = tree.following(later, root);
    return later === null ? preceding : following;
  }

  appendChild(node) {
    const record = recordOf(node, 'Node.appendChild', 1);
    checkInsertion('Node.appendChild', this[slots], record);
    tree.insert(this[slots], record, null);
    return node;
  }

  insertBefore(node, child) {
    const place = 'Node.insertBefore';
    idl.requireArguments(place, arguments.length, 'node', 'child');
    const record = recordOf(node, place, 1);
    const before = child === null || child === undefined ? null : recordOf(child, place, 2);
    checkInsertion(place, this[slots], record);
    if (before !== null) checkChild(place, this[slots], before, 'The node before which the new node is to be inserted');
    tree.insert(this[slots], record, before);
    return node;
  }

  replaceChild(node, child) {
    const place = 'Node.replaceChild';
    const record = recordOf(node, place, 1);
    checkInsertion(place, this[slots], record);
    checkChild(place, this[slots], recordOf(child, place, 2), 'The node to be replaced');
    tree.replace(child[slots], record);
    return child;
  }

  removeChild(child) {
    checkChild('Node.removeChild', this[slots], recordOf(child, 'Node.removeChild', 1), 'The node to be removed');
    tree.remove(child[slots]);
    return child;
  }

  cloneNode(deep = false) {
    const copy = shallowCopy(this[slots]);
    return (deep ? copyChildren(this[slots], copy) : copy).node;
  }

  normalize() {
    normalize(this[slots]);
  }
}

const LINKS = {
  parentNode: 'parent',
  firstChild: 'first',
  lastChild: 'last',
  previousSibling: 'previous',
  nextSibling: 'next',
};
for (const [property, link] of Object.entries(LINKS)) {
  idl.defineAccessor(Node.prototype, property, function get() {
    return nodeOf(this[slots][link]);
  });
}

idl.describeClass(Node);
idl.defineConstants(Node, {
  ...POSITIONS,
  ELEMENT_NODE: ELEMENT,
  ATTRIBUTE_NODE: 2,
  TEXT_NODE: TEXT,
  COMMENT_NODE: COMMENT,
  DOCUMENT_NODE: DOCUMENT,
  DOCUMENT_TYPE_NODE: DOCTYPE,
  DOCUMENT_FRAGMENT_NODE: FRAGMENT,
});

module.exports = { Node, recordOf, checkInsertion, createText };
