'use strict';
// Values as Chromium previews them for a debugger: one level deep, and strings without quotes.

const { slots } = require('web/idl');

const MOST_PROPERTIES = 5;
const MOST_ITEMS = 100;
const LONGEST_STRING = 100;

function classNameOf(object) {
  if (object[slots] !== undefined || object === globalThis) return object[Symbol.toStringTag];
  const name = object.constructor?.name;
  return name === undefined || name === '' || name === 'Object' ? (object[Symbol.toStringTag] ?? 'Object') : name;
}

function describeNode(node) {
  if (node.localName === undefined) return node.nodeName;
  const classes = Array.from(node.classList, (name) => `.${name}`).join('');
  return `${node.localName}${node.id === '' ? '' : '#'}${node.id}${classes}`;
}

function isList(object) {
  return Array.isArray(object) || object[slots]?.items !== undefined || binding.kindOf(object) === 'Arguments';
}

// What stands for an object whose contents are not shown.
function describe(object) {
  if (object[slots]?.node === object) return describeNode(object);
  if (object instanceof Error)
    return object[slots] === undefined ? `${object.stack}` : `${object.name}: ${object.message}`;
  if (object instanceof Date || object instanceof RegExp) return String(object);
  if (object instanceof Map || object instanceof Set) return `${classNameOf(object)}(${object.size})`;
  if (isList(object)) return `${classNameOf(object)}(${object.length})`;
  if (object instanceof ArrayBuffer || ArrayBuffer.isView(object)) {
    return `${classNameOf(object)}(${object.length ?? object.byteLength})`;
  }
  return classNameOf(object);
}

function formatPrimitive(value) {
  return typeof value === 'string' ? value : require('node/format').inspect(value);
}

function formatInner(value) {
  if (typeof value === 'function') return '';
  if (typeof value === 'object' && value !== null) return describe(value);
  if (typeof value !== 'string' || value.length <= LONGEST_STRING) return formatPrimitive(value);
  return `${value.slice(0, LONGEST_STRING / 2)}…${value.slice(1 - LONGEST_STRING / 2)}`;
}

function formatList(list) {
  const indexes = Object.keys(list)
    .map(Number)
    .filter((index) => index >= 0);
  const parts = [];
  let expected = 0;
  for (const index of indexes.slice(0, MOST_ITEMS)) {
    if (index > expected) parts.push(index === expected + 1 ? 'empty' : `empty x ${index - expected}`);
    parts.push(formatInner(list[index]));
    expected = index + 1;
  }
  return `[${parts.join(', ')}]`;
}

// A getter is never called.
function formatPlainObject(object) {
  const parts = Reflect.ownKeys(object)
    .slice(0, MOST_PROPERTIES)
    .map((key) => `${String(key)}: ${formatInner(Object.getOwnPropertyDescriptor(object, key).value)}`);
  return `{${parts.join(', ')}}`;
}

function formatValue(value) {
  if (typeof value === 'function') return Function.prototype.toString.call(value);
  if (typeof value !== 'object' || value === null) return formatPrimitive(value);
  if (isList(value)) return formatList(value);
  const description = describe(value);
  return description === 'Object' ? formatPlainObject(value) : description;
}

const CONVERSIONS = {
  s: (value) => String(value),
  d: (value) => `${parseInt(value, 10)}`,
  i: (value) => `${parseInt(value, 10)}`,
  f: (value) => `${parseFloat(value)}`,
  o: formatValue,
  O: formatValue,
  c: () => '',
};

function formatArguments(args) {
  if (typeof args[0] !== 'string' || !args[0].includes('%')) return args.map(formatValue).join(' ');
  const rest = args.slice(1);
  const [start, ...pieces] = args[0].split('%');
  const filled = pieces.map((piece) => {
    const convert = CONVERSIONS[piece.charAt(0)];
    return convert === undefined || rest.length === 0 ? `%${piece}` : convert(rest.shift()) + piece.slice(1);
  });
  return [start + filled.join(''), ...rest.map(formatValue)].join(' ');
}

module.exports = { formatValue, formatArguments };
