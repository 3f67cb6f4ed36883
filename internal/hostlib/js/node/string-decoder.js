'use strict';

const { Buffer } = require('node/buffer');
const { canonicalEncoding, bytesOf } = require('node/buffer/encodings');
const { invalidArgType } = require('node/errors');

const heldBytes = Symbol('heldBytes');

// How many bytes at the end belong to a character that is not complete yet.
function incompleteLength(bytes, encoding) {
  const { length } = bytes;
  if (encoding.startsWith('base64')) return length % 3;
  if (encoding === 'utf16le') return (length % 2) + ((bytes[length - (length % 2) - 1] & 0xfc) === 0xd8 ? 2 : 0);
  for (let back = 1; encoding === 'utf8' && back <= Math.min(3, length); back++) {
    const leadingOnes = Math.clz32(~(bytes[length - back] << 24));
    if (leadingOnes !== 1) return leadingOnes > back && leadingOnes <= 4 ? back : 0;
  }
  return 0;
}

function StringDecoder(encoding) {
  this.encoding = canonicalEncoding(encoding);
  Object.defineProperty(this, heldBytes, { value: Buffer.alloc(0), writable: true });
}

StringDecoder.prototype.write = function write(chunk) {
  if (typeof chunk === 'string') return chunk;
  if (!ArrayBuffer.isView(chunk)) throw invalidArgType('buf', ['Buffer', 'TypedArray', 'DataView'], chunk);
  const bytes = Buffer.concat([this[heldBytes], bytesOf(chunk)]);
  const complete = bytes.length - incompleteLength(bytes, this.encoding);
  this[heldBytes] = bytes.subarray(complete);
  return bytes.toString(this.encoding, 0, complete);
};

StringDecoder.prototype.end = function end(chunk) {
  const text = (chunk === undefined ? '' : this.write(chunk)) + this[heldBytes].toString(this.encoding);
  this[heldBytes] = Buffer.alloc(0);
  return text;
};

module.exports = { StringDecoder };
