'use strict';
// An element's attributes, and the properties that reflect them.

const { slots, defineAccessor } = require('web/idl');
const { changed } = require('web/dom/tree');

// Every element has a method under this key: (name, value, oldValue), with null for an absent value.
const onAttributeChanged = Symbol('onAttributeChanged');

function attributeOf(record, name) {
  return record.attributes.get(name) ?? null;
}

// A null value removes the attribute.
function setAttribute(record, name, value) {
  const oldValue = attributeOf(record, name);
  if (value === null && oldValue === null) return;
  if (value === null) record.attributes.delete(name);
  else record.attributes.set(name, value);
  changed(record, 'attributes', { name, oldValue });
  record.node[onAttributeChanged](name, value, oldValue);
}

function splitTokens(text) {
  const spaced = text.replaceAll('\n', ' ').replaceAll('\t', ' ');
  return spaced.split(' ').filter((token, index, all) => token !== '' && all.indexOf(token) === index);
}

function tokensOf(record, name) {
  return record.attributes.has(name) ? splitTokens(record.attributes.get(name)) : [];
}

const ATTRIBUTE_OF_PROPERTY = {
  className: 'class',
  htmlFor: 'for',
  defaultChecked: 'checked',
  defaultSelected: 'selected',
  defaultValue: 'value',
};

function reflect(Class, properties, read, write) {
  for (const property of properties) {
    const name = ATTRIBUTE_OF_PROPERTY[property] ?? property.toLowerCase();
    defineAccessor(
      Class.prototype,
      property,
      function get() {
        return read(attributeOf(this[slots], name));
      },
      function set(value) {
        setAttribute(this[slots], name, write(value));
      },
    );
  }
}

function reflectStrings(Class, properties) {
  reflect(
    Class,
    properties,
    (text) => text ?? '',
    (value) => `${value}`,
  );
}

function reflectFlags(Class, properties) {
  reflect(
    Class,
    properties,
    (text) => text !== null,
    (value) => (value ? '' : null),
  );
}

function reflectNumbers(Class, defaults) {
  for (const [property, absent] of Object.entries(defaults)) {
    const read = (text) => (Number.isNaN(parseFloat(text)) ? absent : parseFloat(text));
    reflect(Class, [property], read, (value) => `${Number(value)}`);
  }
}

module.exports = {
  onAttributeChanged,
  attributeOf,
  setAttribute,
  splitTokens,
  tokensOf,
  reflectStrings,
  reflectFlags,
  reflectNumbers,
};
