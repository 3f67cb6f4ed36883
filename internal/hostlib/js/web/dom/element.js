'use strict';

const idl = require('web/idl');
const { describeListener } = require('web/listeners');
const { Node, recordOf, checkInsertion, createText } = require('web/dom/node');
const { parentMembers, childMembers, mixIn } = require('web/dom/mixins');
const { onAttributeChanged, attributeOf, setAttribute, reflectStrings } = require('web/dom/attributes');
const tree = require('web/dom/tree');

const { slots, failure, domError } = idl;
const markup = () => require('web/dom/markup');
const selectors = () => require('web/dom/selectors');

const NAMESPACES = {
  '': 'http://www.w3.org/1999/xhtml',
  svg: 'http://www.w3.org/2000/svg',
  math: 'http://www.w3.org/1998/Math/MathML',
};

function isValidName(name) {
  return name !== '' && !name.includes(' ') && !name.includes('/') && !name.includes('>') && !name.includes('=');
}

// HTML's names ignore case, and SVG's do not.
function attributeName(record, name) {
  return record.namespace === '' ? `${name}`.toLowerCase() : `${name}`;
}

// Gives [parent, before] for a position such as 'beforeend'. The parent is null beside a detached element.
function pointAt(place, record, position) {
  switch (`${position}`.toLowerCase()) {
    case 'beforebegin':
      return [record.parent, record];
    case 'afterbegin':
      return [record, record.first];
    case 'beforeend':
      return [record, null];
    case 'afterend':
      return [record.parent, record.next];
    default: {
      const reason = `The value provided ('${position}') is not one of 'beforeBegin', 'afterBegin', 'beforeEnd', or 'afterEnd'.`;
      throw domError('SyntaxError', failure(place, reason));
    }
  }
}

function insertAdjacent(place, record, position, added) {
  const [parent, before] = pointAt(place, record, position);
  if (parent === null) return null;
  checkInsertion(place, parent, added);
  tree.insert(parent, added, before);
  return added.node;
}

function parseIn(parent, text) {
  return markup().parseFragment(text === null ? '' : `${text}`, tree.isElement(parent) ? parent.name : 'body').fragment;
}

class Element extends Node {
  constructor(key, name, namespace) {
    super(key, tree.ELEMENT, name);
    this[slots].namespace = namespace;
    this[slots].attributes = new Map();
  }

  [describeListener](type) {
    return require('web/waiting').describeElementListener(this[slots], type);
  }

  [tree.onConnected]() {
    const id = attributeOf(this[slots], 'id');
    if (id !== null) require('web/window').exposeElementId(id);
    if (this[slots].hasUnplacedListeners) require('web/waiting').redescribeListeners(this[slots]);
  }

  [onAttributeChanged](name, value) {
    if (name === 'id' && value !== null && this.isConnected) require('web/window').exposeElementId(value);
    if (name.startsWith('on') && name in this) require('web/dom/handlers').setFromAttribute(this[slots], name, value);
  }

  get localName() {
    return this[slots].name;
  }

  get tagName() {
    const { name, namespace } = this[slots];
    return namespace === '' ? name.toUpperCase() : name;
  }

  get namespaceURI() {
    return NAMESPACES[this[slots].namespace];
  }

  get classList() {
    this[slots].classList ??= require('web/dom/token-list').tokenListOf(this[slots], 'class');
    return this[slots].classList;
  }

  set classList(value) {
    this.className = value;
  }

  get attributes() {
    return require('web/dom/attribute-map').attributeMapOf(this[slots]);
  }

  get innerHTML() {
    return markup().innerMarkup(this[slots]);
  }

  set innerHTML(text) {
    tree.replaceChildren(this[slots].content ?? this[slots], parseIn(this[slots], text));
  }

  get outerHTML() {
    return markup().outerMarkup(this[slots]);
  }

  set outerHTML(text) {
    if (this[slots].parent !== null) tree.replace(this[slots], parseIn(this[slots].parent, text));
  }

  getAttribute(name) {
    return attributeOf(this[slots], attributeName(this[slots], name));
  }

  getAttributeNames() {
    return Array.from(this[slots].attributes.keys());
  }

  hasAttribute(name) {
    return this[slots].attributes.has(attributeName(this[slots], name));
  }

  hasAttributes() {
    return this[slots].attributes.size > 0;
  }

  setAttribute(name, value) {
    const place = 'Element.setAttribute';
    idl.requireArguments(place, arguments.length, 'name', 'value');
    if (!isValidName(`${name}`)) {
      throw domError('InvalidCharacterError', failure(place, `'${name}' is not a valid attribute name.`));
    }
    setAttribute(this[slots], attributeName(this[slots], name), `${value}`);
  }

  removeAttribute(name) {
    setAttribute(this[slots], attributeName(this[slots], name), null);
  }

  toggleAttribute(name, force) {
    const had = this.hasAttribute(name);
    const wanted = force === undefined ? !had : Boolean(force);
    if (wanted !== had) setAttribute(this[slots], attributeName(this[slots], name), wanted ? '' : null);
    return wanted;
  }

  matches(selector) {
    return selectors().matcher('Element.matches', this[slots], `${selector}`)(this[slots]);
  }

  closest(selector) {
    const matches = selectors().matcher('Element.closest', this[slots], `${selector}`);
    return tree.nodeOf(tree.findUpward(this[slots], (each) => tree.isElement(each) && matches(each)));
  }

  insertAdjacentElement(position, element) {
    const place = 'Element.insertAdjacentElement';
    return insertAdjacent(place, this[slots], position, recordOf(element, place, 2));
  }

  insertAdjacentText(position, text) {
    insertAdjacent('Element.insertAdjacentText', this[slots], position, createText(`${text}`));
  }

  insertAdjacentHTML(position, text) {
    const place = 'Element.insertAdjacentHTML';
    const [parent, before] = pointAt(place, this[slots], position);
    if (parent === null) throw domError('NoModificationAllowedError', failure(place, 'The element has no parent.'));
    tree.insert(parent, parseIn(parent, text), before);
  }
}

mixIn(Element, parentMembers);
mixIn(Element, childMembers);
reflectStrings(Element, ['id', 'className', 'slot']);
require('web/dom/layout').addLayoutMembers(Element.prototype);
idl.describeClass(Element);
idl.defineLacking(Element.prototype, 'Element', [
  'attachShadow()',
  'animate()',
  'getAnimations()',
  'requestFullscreen()',
  'setPointerCapture()',
  'releasePointerCapture()',
  'getAttributeNode()',
  'getAttributeNS()',
  'setAttributeNS()',
]);
require('node/lacking').lackingValues(
  Element.prototype,
  'Element',
  'checkVisibility getClientRects getHTML hasAttributeNS removeAttributeNS setAttributeNode setHTMLUnsafe',
);

module.exports = { Element, NAMESPACES, isValidName };
