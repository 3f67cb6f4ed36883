'use strict';

// The % placeholders of util.format.

const { inspect } = require('node/format');

const LANGUAGE_CLASSES = 'Object Array Function Error Date RegExp Number String Boolean Symbol BigInt TypedArray';

// Whether the program, and not the language, says how the object becomes a string.
function hasOwnConversion(value) {
  for (let holder = value; holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (!Object.hasOwn(holder, 'toString') && !Object.hasOwn(holder, Symbol.toPrimitive)) continue;
    if (typeof value.toString !== 'function' && typeof value[Symbol.toPrimitive] !== 'function') return false;
    if (holder === value || !Object.hasOwn(holder, 'constructor')) return true;
    return !LANGUAGE_CLASSES.split(' ').includes(holder.constructor?.name);
  }
  return false;
}

function plain(value, options) {
  return inspect(value, options && { ...options, colors: false });
}

function asString(value, options) {
  if (typeof value === 'number' || typeof value === 'bigint') return plain(value, options);
  if (typeof value !== 'object' || value === null || hasOwnConversion(value)) return String(value);
  return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
}

function asJSON(value) {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.includes('circular')) return '[Circular]';
    throw error;
  }
}

function numeric(convert, keepsBigInt) {
  return (value, options) => {
    if (typeof value === 'symbol') return 'NaN';
    return plain(keepsBigInt && typeof value === 'bigint' ? value : convert(value), options);
  };
}

const CONVERSIONS = {
  s: asString,
  j: asJSON,
  d: numeric((value) => Number(value), true),
  i: numeric((value) => parseInt(value), true),
  f: numeric((value) => parseFloat(value), false),
  O: inspect,
  o: (value, options) => inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  c: () => '',
};

// Fills the template args[0]. Returns the text, and the index of the first argument left over.
module.exports = function fillPlaceholders(args, options) {
  const template = args[0];
  let text = '';
  let copied = 0;
  let next = 1;
  for (let at = template.indexOf('%'); at >= 0; at = template.indexOf('%', at + 2)) {
    const letter = template.charAt(at + 1);
    const isEscape = letter === '%';
    if (!isEscape && (next === args.length || CONVERSIONS[letter] === undefined)) continue;
    text += template.slice(copied, at) + (isEscape ? '%' : CONVERSIONS[letter](args[next++], options));
    copied = at + 2;
  }
  return [text + template.slice(copied), next];
};
