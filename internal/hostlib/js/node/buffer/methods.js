'use strict';

// Buffer's methods that convert, compare, search and copy.

const { findEncoding, encode, decode, bytesOf } = require('node/buffer/encodings');
const { invalidArgType, invalidArgValue, outOfRange } = require('node/errors');
const { validateInteger, validateString } = require('node/validate');

const { subarray } = Uint8Array.prototype;
const MOST_BYTES_SHOWN = 50;

function checkBytes(value, name) {
  if (!(value instanceof Uint8Array)) throw invalidArgType(name, ['Buffer', 'Uint8Array'], value);
  return value;
}

// A part of the bytes, whose ends are clamped and never counted from the back.
function range(bytes, start, end = bytes.length) {
  return subarray.call(bytesOf(bytes), Math.max(start, 0), Math.max(end, 0));
}

const compareBytes = (a, b) => binding.compareBytes(a, b);

function search(buffer, isBackward, value, given, encoding) {
  if (typeof given === 'string') return search(buffer, isBackward, value, undefined, given);
  let needle = value;
  if (typeof value === 'number') needle = Uint8Array.of(value);
  else if (typeof value === 'string') needle = encode(value, encoding);
  if (!(needle instanceof Uint8Array))
    throw invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  const offset = Math.min(Math.trunc(given < 0 ? buffer.length + given : given), buffer.length);
  if (isBackward) {
    const end = offset < 0 ? 0 : (Number.isNaN(offset) ? buffer.length : offset) + needle.length;
    return binding.findBytes(range(buffer, 0, end), needle, true);
  }
  const start = Math.max(offset || 0, 0);
  const found = binding.findBytes(range(buffer, start), needle, false);
  return found < 0 ? -1 : start + found;
}

// How many of the bytes fit in `room` without splitting a character.
function fittingLength(bytes, room, encoding) {
  if (bytes.length <= room) return bytes.length;
  if (encoding === 'utf16le') return room - (room % 2);
  let length = room;
  while (encoding === 'utf8' && length > 0 && (bytes[length] & 0xc0) === 0x80) length--;
  return length;
}

// In write and fill, the encoding may stand in place of any later argument.
function splitEncoding(args) {
  const at = args.findIndex((argument) => typeof argument === 'string');
  return at < 0 ? [args] : [args.slice(0, at), args[at]];
}

function asString(encoding, start = 0, end) {
  return decode(range(this, start, end), encoding);
}

const methods = {
  toString: asString,
  toLocaleString: asString,
  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },
  slice(start, end) {
    return this.subarray(start, end);
  },
  equals(other) {
    return compareBytes(this, checkBytes(other, 'otherBuffer')) === 0;
  },
  compare(target, targetStart = 0, targetEnd, sourceStart = 0, sourceEnd) {
    return compareBytes(
      range(this, sourceStart, sourceEnd),
      range(checkBytes(target, 'target'), targetStart, targetEnd),
    );
  },
  copy(target, targetStart = 0, sourceStart = 0, sourceEnd) {
    checkBytes(target, 'target');
    if (targetStart < 0) throw outOfRange('targetStart', '>= 0', targetStart);
    validateInteger(sourceStart, 'sourceStart', 0, this.length);
    const copied = range(range(this, sourceStart, sourceEnd), 0, target.length - targetStart);
    if (copied.length > 0) target.set(copied, targetStart);
    return copied.length;
  },
  indexOf(value, offset, encoding) {
    return search(this, false, value, offset, encoding);
  },
  lastIndexOf(value, offset, encoding) {
    return search(this, true, value, offset, encoding);
  },
  includes(value, offset, encoding) {
    return this.indexOf(value, offset, encoding) !== -1;
  },
  write(text, ...args) {
    validateString(text, 'string');
    const [[offset = 0, length = this.length], encoding] = splitEncoding(args);
    validateInteger(offset, 'offset', 0, this.length);
    validateInteger(length, 'length', 0, this.length);
    const bytes = encode(text, encoding);
    const count = fittingLength(bytes, Math.min(length, this.length - offset), findEncoding(encoding));
    this.set(bytes.subarray(0, count), offset);
    return count;
  },
  fill(value, ...args) {
    const [[start = 0, end = this.length], encoding] = splitEncoding(args);
    validateInteger(start, 'offset', 0);
    validateInteger(end, 'end', 0, this.length);
    if (value === '' || (typeof value !== 'string' && !ArrayBuffer.isView(value))) {
      return Uint8Array.prototype.fill.call(this, value, start, end);
    }
    const pattern = typeof value === 'string' ? encode(value, encoding) : bytesOf(value);
    if (pattern.length === 0) throw invalidArgValue('value', value);
    const target = range(this, start, end);
    target.set(range(pattern, 0, target.length));
    for (let filled = pattern.length; filled < target.length; filled *= 2) {
      target.copyWithin(filled, 0, Math.min(filled, target.length - filled));
    }
    return this;
  },
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return `<Buffer ${require('node/inspect/builtins').showBytes(this, MOST_BYTES_SHOWN)}>`;
  },
};

module.exports = { methods, checkBytes, compareBytes, MOST_BYTES_SHOWN };
