'use strict';

const { findEncoding, encode, decode, bytesOf } = require('node/buffer/encodings');
const { methods, checkBytes, compareBytes, MOST_BYTES_SHOWN } = require('node/buffer/methods');
const { codedError, invalidArgType, outOfRange } = require('node/errors');
const inherits = require('node/inherits');
const { lacking } = require('node/lacking');
const { validateArray, validateInteger, validateNumber } = require('node/validate');

const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
const MAX_STRING_LENGTH = 2 ** 29 - 24;

// Typed-array methods such as subarray and map also call this, to make their results.
function Buffer(value, encodingOrOffset, length) {
  return typeof value === 'number' ? Buffer.alloc(value) : Buffer.from(value, encodingOrOffset, length);
}
inherits(Buffer, Uint8Array);
Object.assign(Buffer.prototype, methods, require('node/buffer/numbers'));

function create(...args) {
  return Reflect.construct(Uint8Array, args, Buffer);
}

function viewOf(arrayBuffer, offset = 0, length = arrayBuffer.byteLength - offset) {
  if (offset + Math.max(length, 0) > arrayBuffer.byteLength) {
    const name = offset > arrayBuffer.byteLength ? 'offset' : 'length';
    throw codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', `"${name}" is outside of buffer bounds`);
  }
  return create(arrayBuffer, offset, Math.max(length, 0));
}

function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    return create(encode(value, typeof encodingOrOffset === 'string' ? encodingOrOffset : undefined).buffer);
  }
  if (typeof value === 'object' && value !== null) {
    if (value instanceof ArrayBuffer) return viewOf(value, encodingOrOffset, length);
    const inner = value.valueOf?.();
    if (inner !== value && (typeof inner === 'string' || typeof inner === 'object'))
      return from(inner, encodingOrOffset, length);
    if (value.length !== undefined || ArrayBuffer.isView(value)) return create(value);
    if (value.type === 'Buffer' && Array.isArray(value.data)) return create(value.data);
    const text = value[Symbol.toPrimitive]?.('string');
    if (typeof text === 'string') return from(text, encodingOrOffset);
  }
  throw invalidArgType('first argument', ['string', 'Buffer', 'ArrayBuffer', 'Array', 'an Array-like Object'], value);
}

function alloc(size, fill, encoding) {
  validateNumber(size, 'size');
  if (!(size >= 0 && size <= MAX_LENGTH)) throw outOfRange('size', `>= 0 && <= ${MAX_LENGTH}`, size);
  return fill === undefined || size === 0 ? create(size) : create(size).fill(fill, 0, undefined, encoding);
}

function concat(list, totalLength) {
  validateArray(list, 'list');
  const sum = list.reduce((total, part, index) => total + checkBytes(part, `list[${index}]`).length, 0);
  if (totalLength !== undefined) validateInteger(totalLength, 'length', 0);
  const joined = create(list.length === 0 ? 0 : (totalLength ?? sum));
  let offset = 0;
  for (const part of list) offset += methods.copy.call(part, joined, offset);
  return joined;
}

function byteLength(value, encoding) {
  if (typeof value === 'string') return encode(value, findEncoding(encoding)).length;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.byteLength;
  throw invalidArgType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
}

Object.assign(Buffer, {
  poolSize: 8192,
  from,
  of: (...bytes) => create(bytes),
  copyBytesFrom: (view, offset = 0, length = view.length) => create(bytesOf(view.subarray(offset, offset + length))),
  alloc,
  allocUnsafe: (size) => alloc(size),
  allocUnsafeSlow: (size) => alloc(size),
  isBuffer: (value) => value instanceof Buffer,
  compare: (a, b) => compareBytes(checkBytes(a, 'buf1'), checkBytes(b, 'buf2')),
  isEncoding: (encoding) => typeof encoding === 'string' && encoding !== '' && findEncoding(encoding) !== undefined,
  concat,
  byteLength,
});

module.exports = {
  Buffer,
  transcode: (source, fromEncoding, toEncoding) => from(decode(source, fromEncoding), toEncoding),
  isUtf8: (source) => from(decode(bytesOf(source))).equals(bytesOf(source)),
  isAscii: (source) => bytesOf(source).every((byte) => byte < 0x80),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  INSPECT_MAX_BYTES: MOST_BYTES_SHOWN,
  atob: (text) => globalThis.atob(text),
  btoa: (text) => globalThis.btoa(text),
  ...lacking('buffer', 'Blob File resolveObjectURL'),
};
