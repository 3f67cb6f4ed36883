'use strict';

// The shape of an object is what inspect prints for it before its entries are laid out:
//   head         text that stands alone, or before the brackets: [Function: f], an error's stack
//   open, close  the brackets, with the class's name
//   keys         the properties to print
//   items        gives the entries that come before the properties; absent if there are none
//   list         the array whose elements the items are, if they may be set in columns

const { countOf } = require('node/inspect/primitives');

// The name of the nearest class that the object is an instance of; null without a prototype.
function classNameOf(object) {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype) return 'Object';
  if (prototype === null) return null;
  for (let holder = prototype; holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (holder === Function.prototype) return object[Symbol.toStringTag] ?? 'Function';
    const owner = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
    if (typeof owner !== 'function' || owner.name === '') continue;
    if (Object.prototype.isPrototypeOf.call(owner.prototype ?? object, object)) return String(owner.name);
  }
  return `Object <${require('node/inspect')(prototype, { depth: -1, customInspect: false })}>`;
}

function hasWord(name, word) {
  const at = name.indexOf(word);
  const next = name.charAt(at + word.length);
  return at >= 0 && (next === '' || next !== next.toLowerCase());
}

// The Symbol.toStringTag, where it says more than the class's name and is not printed as a property.
function tagOf(object, name) {
  const tag = object[Symbol.toStringTag];
  if (typeof tag !== 'string' || tag === '' || hasWord(name, tag)) return '';
  return Object.prototype.propertyIsEnumerable.call(object, Symbol.toStringTag) ? '' : ` [${tag}]`;
}

function labelOf(object, name, kind, size) {
  return (name === null ? `[${kind}${size}: null prototype]` : name + size) + tagOf(object, name ?? kind);
}

// Listing every index of a longer array would take far more time than printing the first hundred.
const LONGEST_LISTED_ARRAY = 10000;

function keysOf(printer, object, kind) {
  if (printer.options.showHidden) return Reflect.ownKeys(object);
  const isEnumerable = (key) => Object.prototype.propertyIsEnumerable.call(object, key);
  const isLong = (kind === 'Array' || kind === 'TypedArray') && object.length > LONGEST_LISTED_ARRAY;
  const keys = isLong ? binding.namedKeys(object).filter(isEnumerable) : Object.keys(object);
  for (const symbol of Object.getOwnPropertySymbols(object)) {
    if (isEnumerable(symbol)) keys.push(symbol);
  }
  return keys;
}

function isIndex(key) {
  return typeof key === 'string' && `${key >>> 0}` === key;
}

// Own keys list the indexes first, so the others are found from the end.
function withoutIndexes(keys) {
  let start = keys.length;
  while (start > 0 && !isIndex(keys[start - 1])) start--;
  return keys.slice(start);
}

function withRemainder(entries, remaining) {
  if (remaining > 0) entries.push(`... ${countOf(remaining, 'more item')}`);
  return entries;
}

function arrayItems(printer, array, depth) {
  const entries = [];
  let indexes;
  let index = 0;
  let nextKey = 0;
  while (index < array.length && entries.length < printer.maxItems) {
    const element = Object.getOwnPropertyDescriptor(array, index);
    if (element !== undefined) {
      entries.push(printer.showSlot(array, element, depth));
      index++;
      nextKey++;
      continue;
    }
    indexes ??= Object.getOwnPropertyNames(array).filter(isIndex);
    const end = Number(indexes[nextKey] ?? array.length);
    entries.push(printer.style(`<${countOf(end - index, 'empty item')}>`, 'undefined'));
    index = end;
  }
  return withRemainder(entries, array.length - index);
}

function arrayShape(printer, array, shape, name, depth) {
  shape.keys = withoutIndexes(shape.keys);
  // goja gives the result of a regular expression these properties in another order than V8.
  if (shape.keys[0] === 'input' && shape.keys[1] === 'index') shape.keys.splice(0, 2, 'index', 'input');
  const label = labelOf(array, name, 'Array', `(${array.length})`);
  shape.open = label === `Array(${array.length})` ? '[' : `${label} [`;
  shape.close = ']';
  shape.list = array;
  if (array.length > 0) shape.items = () => arrayItems(printer, array, depth);
}

// Promise is a class in this library, and a built-in function in V8.
const isPromiseClass = (fn) => fn.name === 'Promise' && fn === require('core/promise').Promise;

function functionHead(fn, name, isClass) {
  const own = typeof fn.name === 'string' ? fn.name : '';
  if (isClass) {
    const parent = Object.getPrototypeOf(fn)?.name;
    return `[class ${own || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  const type = name?.endsWith('Function') && fn[Symbol.toStringTag] === name ? name : 'Function';
  const head = `[${type}${name === null ? ' (null prototype)' : ''}${own === '' ? ' (anonymous)' : `: ${own}`}]`;
  return (name === null || name === type ? head : `${head} ${name}`) + tagOf(fn, name);
}

function promiseItem(printer, promise, depth) {
  const [state, value] = binding.promiseState(promise);
  if (state === 'pending') return printer.style('<pending>', 'special');
  const text = printer.showInner(value, depth);
  return state === 'rejected' ? `${printer.style('<rejected>', 'special')} ${text}` : text;
}

function shapeOf(printer, object, depth) {
  const kind = binding.kindOf(object);
  const name = classNameOf(object);
  const shape = {
    head: '',
    open: '{',
    close: '}',
    keys: keysOf(printer, object, kind),
    items: undefined,
    list: undefined,
  };
  if (kind === 'Array') {
    arrayShape(printer, object, shape, name, depth);
  } else if (kind === 'Function' || kind === 'Class') {
    const head = functionHead(object, name, kind === 'Class' && !isPromiseClass(object));
    shape.head = shape.keys.length === 0 ? printer.style(head, 'special') : head;
  } else if (kind === 'Error' || object instanceof Error) {
    require('node/inspect/error')(printer, object, shape, name);
  } else if (kind === 'Object' || kind === 'Generator' || kind === 'Promise') {
    const label = labelOf(object, name, object[Symbol.toStringTag] === 'Module' ? 'Module' : 'Object', '');
    if (label !== 'Object') shape.open = `${label} {`;
    if (kind === 'Promise') shape.items = () => [promiseItem(printer, object, depth)];
  } else {
    require('node/inspect/builtins')[kind](printer, object, shape, name, depth);
  }
  return shape;
}

module.exports = { shapeOf, classNameOf, labelOf, arrayShape, withoutIndexes, withRemainder };
