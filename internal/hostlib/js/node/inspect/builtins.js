'use strict';

// The shapes of the less common built-in objects, by kind. Each function completes the shape that it is given.

const { showPrimitive, countOf } = require('node/inspect/primitives');
const { labelOf, arrayShape, withoutIndexes, withRemainder } = require('node/inspect/shapes');

function showSome(printer, items, count, show) {
  const entries = [];
  for (const item of items) {
    if (entries.length === printer.maxItems) break;
    entries.push(show(item));
  }
  return withRemainder(entries, count - entries.length);
}

function collection(Class, showItem) {
  return (printer, object, shape, name, depth) => {
    const size = Reflect.get(Class.prototype, 'size', object);
    const items = Class.prototype[Symbol.iterator].call(object);
    shape.open = `${labelOf(object, name, Class.name, `(${size})`)} {`;
    if (size > 0) shape.items = () => showSome(printer, items, size, (item) => showItem(printer, item, depth));
  };
}

function weakCollection(kind) {
  return (printer, object, shape, name) => {
    shape.open = `${labelOf(object, name, kind, '')} {`;
    shape.items = () => [printer.style('<items unknown>', 'special')];
  };
}

function iterator(owner) {
  return (printer, object, shape, _name, depth) => {
    const items = binding.peekIterator(object);
    shape.open = `[${owner} ${items.arePairs ? 'Entries' : 'Iterator'}] {`;
    shape.items = () => showSome(printer, items, items.length, (item) => printer.showInner(item, depth));
  };
}

function boxed(kind, unbox) {
  return (printer, object, shape, name) => {
    if (kind === 'String') shape.keys = withoutIndexes(shape.keys);
    const subclass = name === kind ? '' : ` (${name ?? 'null prototype'})`;
    const text = showPrimitive({ ...printer, style: (plain) => plain }, unbox(object));
    shape.head = printer.style(`[${kind}${subclass}: ${text}]`, kind.toLowerCase());
  };
}

function textual(kind, textOf) {
  return (printer, object, shape, name) => {
    const label = labelOf(object, name, kind, '');
    shape.head = printer.style(label === kind ? textOf(object) : `${label} ${textOf(object)}`, kind.toLowerCase());
  };
}

function dateText(date) {
  return Number.isNaN(Date.prototype.getTime.call(date)) ? 'Invalid Date' : Date.prototype.toISOString.call(date);
}

// Bytes in hexadecimal, as Buffer and ArrayBuffer show them.
function showBytes(bytes, limit) {
  const shown = Array.from(new Uint8Array(bytes.buffer, bytes.byteOffset, Math.min(limit, bytes.length)));
  const text = shown.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
  return bytes.length > limit ? `${text} ... ${countOf(bytes.length - limit, 'more byte')}` : text;
}

function showGetters(printer, object, keys, depth) {
  return keys.map((key) => `${printer.style(`[${key}]`, 'string')}: ${printer.showInner(object[key], depth)}`);
}

module.exports = {
  showBytes,
  Map: collection(
    Map,
    (printer, [key, value], depth) => `${printer.showInner(key, depth)} => ${printer.showInner(value, depth)}`,
  ),
  Set: collection(Set, (printer, value, depth) => printer.showInner(value, depth)),
  WeakMap: weakCollection('WeakMap'),
  WeakSet: weakCollection('WeakSet'),
  'Map Iterator': iterator('Map'),
  'Set Iterator': iterator('Set'),
  Number: boxed('Number', (box) => Number.prototype.valueOf.call(box)),
  String: boxed('String', (box) => String.prototype.valueOf.call(box)),
  Boolean: boxed('Boolean', (box) => Boolean.prototype.valueOf.call(box)),
  Symbol: boxed('Symbol', (box) => Symbol.prototype.valueOf.call(box)),
  BigInt: boxed('BigInt', (box) => BigInt.prototype.valueOf.call(box)),
  Date: textual('Date', dateText),
  RegExp: textual('RegExp', (pattern) => RegExp.prototype.toString.call(pattern)),
  Arguments(_printer, _object, shape) {
    shape.open = '[Arguments] {';
  },
  TypedArray: arrayShape,
  ArrayBuffer(printer, buffer, shape, name, depth) {
    shape.open = `${labelOf(buffer, name, 'ArrayBuffer', '')} {`;
    shape.items = () => [
      `${printer.style('[Uint8Contents]', 'special')}: <${showBytes(new Uint8Array(buffer), printer.maxItems)}>`,
      ...showGetters(printer, buffer, ['byteLength'], depth),
    ];
  },
  DataView(printer, view, shape, name, depth) {
    shape.open = `${labelOf(view, name, 'DataView', '')} {`;
    shape.items = () => showGetters(printer, view, ['byteLength', 'byteOffset', 'buffer'], depth);
  },
};
