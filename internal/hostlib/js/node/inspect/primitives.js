'use strict';

// How inspect writes primitives and property names.

const SHORT_ESCAPES = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\', "'": "\\'" };
const PLAIN_TEXT = /^[ -&(-[\]-~]*$/;
const PLAIN_NAME = /^[a-zA-Z_][a-zA-Z_0-9]*$/;
const SHORTEST_SPLIT_STRING = 17;

function withEscapes(text, mark) {
  let escaped = '';
  for (const character of text) {
    const code = character.codePointAt(0);
    if (code < 0x20 || (code >= 0x7f && code <= 0x9f) || character === '\\' || character === mark) {
      escaped += SHORT_ESCAPES[character] ?? `\\x${code.toString(16).toUpperCase().padStart(2, '0')}`;
    } else {
      escaped += code >= 0xd800 && code <= 0xdfff ? `\\u${code.toString(16)}` : character;
    }
  }
  return escaped;
}

// Takes the first kind of quotation mark that the text does not contain.
function quote(text) {
  if (PLAIN_TEXT.test(text)) return `'${text}'`;
  let mark = "'";
  if (text.includes("'")) {
    if (!text.includes('"')) mark = '"';
    else if (!text.includes('`') && !text.includes('${')) mark = '`';
  }
  return mark + withEscapes(text, mark) + mark;
}

function countOf(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function showString(printer, whole) {
  const { maxStringLength, breakLength, compact } = printer.options;
  const cut = whole.length - (maxStringLength ?? Infinity);
  const text = cut > 0 ? whole.slice(0, maxStringLength) : whole;
  const rest = cut > 0 ? `... ${countOf(cut, 'more character')}` : '';
  const isLong = text.length >= SHORTEST_SPLIT_STRING && text.length > breakLength - printer.indent - 4;
  if (compact === true || !isLong) return printer.style(quote(text), 'string') + rest;
  const lines = text.split('\n').map((line, index, all) => (index < all.length - 1 ? `${line}\n` : line));
  const quoted = lines.filter((line) => line !== '').map((line) => printer.style(quote(line), 'string'));
  return quoted.join(` +\n${' '.repeat(printer.indent + 2)}`) + rest;
}

function showNumber(printer, number) {
  const text = Object.is(number, -0) ? '-0' : `${number}`;
  if (!printer.options.numericSeparator || text.includes('e')) return text;
  const [whole, fraction] = text.split('.');
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, '_');
  return fraction === undefined ? grouped : `${grouped}.${fraction.replace(/(\d{3})(?=\d)/g, '$1_')}`;
}

function showPrimitive(printer, value) {
  const type = value === null ? 'null' : typeof value;
  if (type === 'string') return showString(printer, value);
  if (type === 'number') return printer.style(showNumber(printer, value), type);
  if (type === 'bigint') return printer.style(`${showNumber(printer, value)}n`, type);
  return printer.style(String(value), type);
}

function showKey(printer, key, isEnumerable) {
  let text;
  if (typeof key === 'symbol') text = printer.style(withEscapes(String(key), "'"), 'symbol');
  else if (key === '__proto__') text = "['__proto__']";
  else if (PLAIN_NAME.test(key)) text = printer.style(key, 'name');
  else text = printer.style(quote(key), 'string');
  return isEnumerable ? text : `[${text}]`;
}

module.exports = { showPrimitive, showKey, countOf };
