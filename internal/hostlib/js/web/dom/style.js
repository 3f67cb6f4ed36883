'use strict';
// element.style, kept in the style attribute. Values stay as written, and style sheets are not applied.

const { slots, describeClass } = require('web/idl');
const { attributeOf, setAttribute } = require('web/dom/attributes');
const { changes } = require('web/dom/tree');
const { namedProperties, toDashed, toCamelCase } = require('web/named-properties');

function parseDeclarations(text) {
  const declarations = new Map();
  for (const declaration of text.split(';')) {
    const colon = declaration.indexOf(':');
    if (colon > 0) declarations.set(declaration.slice(0, colon).trim(), declaration.slice(colon + 1).trim());
  }
  return declarations;
}

function serialize(declarations) {
  return Array.from(declarations, ([name, value]) => `${name}: ${value};`).join(' ');
}

// The attribute is parsed again only if something else has changed it.
function declarationsOf(record) {
  if (record.declarations === undefined) record.declarations = parseDeclarations(attributeOf(record, 'style') ?? '');
  return record.declarations;
}

function store(record, declarations) {
  setAttribute(record, 'style', serialize(declarations));
  record.declarations = declarations;
}

class CSSStyleDeclaration {
  constructor(record) {
    this[slots] = record;
  }

  get cssText() {
    return serialize(declarationsOf(this[slots]));
  }

  set cssText(text) {
    store(this[slots], parseDeclarations(`${text}`));
  }

  get length() {
    return declarationsOf(this[slots]).size;
  }

  item(index) {
    return Array.from(declarationsOf(this[slots]).keys())[index] ?? '';
  }

  getPropertyValue(name) {
    return declarationsOf(this[slots]).get(name) ?? '';
  }

  setProperty(name, value) {
    const text = `${value ?? ''}`;
    const declarations = declarationsOf(this[slots]);
    const isEmpty = binding.isEmptyText(text);
    if (isEmpty && !declarations.has(name)) return;
    // Only an observer could tell that the same value was written again.
    if (changes.notify !== undefined && text === declarations.get(name)) return;
    if (isEmpty) declarations.delete(name);
    else declarations.set(name, text);
    store(this[slots], declarations);
  }

  removeProperty(name) {
    const value = this.getPropertyValue(name);
    this.setProperty(name, '');
    return value;
  }
}

describeClass(CSSStyleDeclaration);

function withPropertyNames(style, read) {
  return namedProperties(style, {
    names: () => Array.from(declarationsOf(style[slots]).keys(), toCamelCase),
    read: (key) => read(toDashed(key)),
    write: (key, value) => style.setProperty(toDashed(key), value),
    erase: (key) => style.removeProperty(toDashed(key)),
  });
}

function styleOf(record) {
  const style = new CSSStyleDeclaration(record);
  return withPropertyNames(style, (name) => style.getPropertyValue(name));
}

function getComputedStyle(element) {
  const style = new CSSStyleDeclaration(require('web/dom/node').recordOf(element, 'Window.getComputedStyle', 1));
  const read = (name) => {
    const note = 'getComputedStyle gives only inline styles in a trace, which applies no style sheet.';
    return binding.simulated(note, declarationsOf(style[slots]).get(name) ?? '');
  };
  style.getPropertyValue = read;
  return withPropertyNames(style, read);
}

module.exports = { CSSStyleDeclaration, styleOf, getComputedStyle };
