'use strict';

// Text to bytes and back, in the encodings that Buffer knows.

const { unknownEncoding } = require('node/errors');

const CANONICAL = {
  __proto__: null,
  utf8: 'utf8',
  'utf-8': 'utf8',
  utf16le: 'utf16le',
  'utf-16le': 'utf16le',
  ucs2: 'utf16le',
  'ucs-2': 'utf16le',
  latin1: 'latin1',
  binary: 'latin1',
  ascii: 'ascii',
  hex: 'hex',
  base64: 'base64',
  base64url: 'base64url',
};

// The canonical name of an encoding, or undefined. No encoding at all is UTF-8.
function findEncoding(encoding) {
  return encoding == null || encoding === '' ? 'utf8' : CANONICAL[`${encoding}`.toLowerCase()];
}

function canonicalEncoding(encoding) {
  const name = findEncoding(encoding);
  if (name === undefined) throw unknownEncoding(encoding);
  return name;
}

function encode(text, encoding) {
  return new Uint8Array(binding.encode(text, canonicalEncoding(encoding)));
}

function decode(bytes, encoding) {
  return binding.decode(bytes, canonicalEncoding(encoding));
}

// The bytes of any view or ArrayBuffer, without a copy.
function bytesOf(source) {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

module.exports = { findEncoding, canonicalEncoding, encode, decode, bytesOf };
