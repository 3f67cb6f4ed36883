'use strict';
// element.attributes and element.dataset: two more views of the attributes.

const { slots, describeClass } = require('web/idl');
const { attributeOf, setAttribute } = require('web/dom/attributes');
const { namedProperties, toDashed, toCamelCase } = require('web/named-properties');
const { makeListLike, withLiveItems } = require('web/dom/collections');

class Attr {
  constructor(record, name) {
    this[slots] = record;
    this.name = name;
  }

  get value() {
    return attributeOf(this[slots], this.name);
  }

  set value(text) {
    setAttribute(this[slots], this.name, `${text}`);
  }
}

class NamedNodeMap {
  getNamedItem(name) {
    return this[slots].items().find((attribute) => attribute.name === name) ?? null;
  }
}

class DOMStringMap {}

NamedNodeMap.prototype.namedItem = NamedNodeMap.prototype.getNamedItem;
makeListLike(NamedNodeMap, false);
describeClass(DOMStringMap);

function attributeMapOf(record) {
  const map = new NamedNodeMap();
  map[slots] = { items: () => Array.from(record.attributes.keys(), (name) => new Attr(record, name)) };
  return withLiveItems(map);
}

function datasetOf(record) {
  return namedProperties(new DOMStringMap(), {
    names: () =>
      Array.from(record.attributes.keys())
        .filter((name) => name.startsWith('data-'))
        .map((name) => toCamelCase(name.slice('data-'.length))),
    read: (key) => record.attributes.get(`data-${toDashed(key)}`),
    write: (key, value) => setAttribute(record, `data-${toDashed(key)}`, `${value}`),
    erase: (key) => setAttribute(record, `data-${toDashed(key)}`, null),
  });
}

module.exports = { attributeMapOf, datasetOf };
