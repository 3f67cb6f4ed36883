'use strict';

const idl = require('web/idl');
const { parentForEvent } = require('web/dispatch');
const { describeListener, defineHandlers } = require('web/listeners');
const { Node, recordOf } = require('web/dom/node');
const { DocumentFragment, parentMembers, mixIn } = require('web/dom/mixins');
const { Text, Comment } = require('web/dom/character-data');
const { NAMESPACES, isValidName } = require('web/dom/element');
const { createElement } = require('web/dom/elements');
const tree = require('web/dom/tree');

const { slots, failure, domError } = idl;
const selectors = () => require('web/dom/selectors');

// The names that document.createEvent takes, without a plural s.
const EVENT_CLASSES = {
  event: 'Event',
  htmlevent: 'Event',
  customevent: 'CustomEvent',
  uievent: 'UIEvent',
  mouseevent: 'MouseEvent',
  keyboardevent: 'KeyboardEvent',
};

function childNamed(parent, name) {
  return parent === null ? null : tree.nodeOf(tree.childrenOf(parent[slots]).find((child) => child.name === name));
}

function findTitle(document) {
  return tree.nodeOf(tree.findElement(document[slots], (each) => each.name === 'title'));
}

class Document extends Node {
  constructor(key) {
    super(key, tree.DOCUMENT, '#document');
    Object.assign(this[slots], {
      readyState: 'loading',
      currentScript: null,
      visibilityState: 'visible',
      hidden: false,
      characterSet: 'UTF-8',
      referrer: '',
    });
  }

  // The load of an image or a script never reaches the window.
  [parentForEvent](event) {
    return event.type === 'load' ? null : globalThis;
  }

  [describeListener](type) {
    return require('web/waiting').describePageListener('document', type);
  }

  get defaultView() {
    return globalThis;
  }

  get location() {
    return require('web/location').location;
  }

  get URL() {
    return this.location.href;
  }

  get doctype() {
    return tree.nodeOf(tree.childrenOf(this[slots]).find((child) => child.type === tree.DOCTYPE));
  }

  get documentElement() {
    return this.firstElementChild;
  }

  get head() {
    return childNamed(this.documentElement, 'head');
  }

  get body() {
    return childNamed(this.documentElement, 'body');
  }

  get activeElement() {
    return tree.nodeOf(require('web/dom/interaction').user.focused) ?? this.body;
  }

  get title() {
    return findTitle(this)?.textContent.trim() ?? '';
  }

  set title(text) {
    const title = findTitle(this) ?? this.head.appendChild(this.createElement('title'));
    title.textContent = text;
  }

  get forms() {
    return this.getElementsByTagName('form');
  }

  get images() {
    return this.getElementsByTagName('img');
  }

  get scripts() {
    return this.getElementsByTagName('script');
  }

  hasFocus() {
    return true;
  }

  getElementById(id) {
    return tree.nodeOf(selectors().findByParts(this[slots], { id: `${id}` }));
  }

  getElementsByName(name) {
    return selectors().liveSelection(this[slots], { attributes: [['name', `${name}`]] }, 'NodeList');
  }

  createElement(name) {
    if (isValidName(`${name}`) && !`${name}`.startsWith('<')) return createElement(`${name}`.toLowerCase()).node;
    const reason = `The tag name provided ('${name}') is not a valid name.`;
    throw domError('InvalidCharacterError', failure('Document.createElement', reason));
  }

  createElementNS(uri, name) {
    const namespace = Object.keys(NAMESPACES).find((key) => NAMESPACES[key] === uri);
    if (namespace === undefined) throw idl.unsupported(`The namespace ${uri}`);
    return createElement(`${name}`, [], namespace).node;
  }

  createTextNode(data) {
    return new Text(`${data}`);
  }

  createComment(data) {
    return new Comment(`${data}`);
  }

  createDocumentFragment() {
    return new DocumentFragment();
  }

  createEvent(kind) {
    const name = `${kind}`.toLowerCase();
    const className = EVENT_CLASSES[name.endsWith('s') ? name.slice(0, -1) : name];
    if (className === undefined) throw idl.unsupported(`document.createEvent('${kind}')`);
    return new globalThis[className]('');
  }

  importNode(node, deep = false) {
    return recordOf(node, 'Document.importNode', 1).node.cloneNode(deep);
  }

  adoptNode(node) {
    tree.remove(recordOf(node, 'Document.adoptNode', 1));
    return node;
  }

  get cookie() {
    return require('web/cookies').read();
  }

  set cookie(text) {
    require('web/cookies').write(`${text}`);
  }

  write(...texts) {
    require('web/page').write(texts.join(''));
  }

  writeln(...texts) {
    this.write(...texts, '\n');
  }
}

class HTMLDocument extends Document {}

mixIn(Document, parentMembers);
require('web/dom/handlers').addCommonHandlers(Document.prototype);
defineHandlers(Document.prototype, ['readystatechange', 'visibilitychange']);
idl.exposeSlots(Document, ['readyState', 'currentScript', 'visibilityState', 'hidden', 'characterSet', 'referrer']);
idl.describeClass(Document);
idl.describeClass(HTMLDocument);
idl.defineLacking(Document.prototype, 'document', [
  'fonts',
  'styleSheets',
  'implementation',
  'open()',
  'close()',
  'createRange()',
  'createTreeWalker()',
  'elementFromPoint()',
  'execCommand()',
  'getSelection()',
  'startViewTransition()',
]);
require('node/lacking').lackingValues(
  Document.prototype,
  'document',
  'createAttribute createNodeIterator createProcessingInstruction elementsFromPoint evaluate exitFullscreen',
);

module.exports = { Document, HTMLDocument, document: new HTMLDocument(idl.hostKey) };
