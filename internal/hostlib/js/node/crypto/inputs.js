'use strict';

const { encode, bytesOf, findEncoding } = require('node/buffer/encodings');

function toBytes(value, name, encoding) {
  if (typeof value === 'string') return encode(value, findEncoding(encoding));
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return bytesOf(value);
  const kinds =
    name === 'data' ? ['Buffer', 'TypedArray', 'DataView'] : ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];
  throw require('node/errors').invalidArgType(name, ['string', ...kinds], value);
}

// The name under which the natives know a hash function, or undefined: "RSA-SHA256" and "SHA-256" are "sha256".
function findHash(algorithm) {
  const name = algorithm.toLowerCase().replace(/^rsa-/, '').replace(/^sha-/, 'sha').replace('/', '-');
  if (/^(shake(128|256)|blake2(b512|s256)|sm3)$/.test(name)) throw require('node/errors').unsupported(`The hash ${name}`);
  return binding.hashNames().includes(name) ? name : undefined;
}

function requireHash(algorithm, name) {
  require('node/validate').validateString(algorithm, name);
  const hash = findHash(algorithm);
  if (hash !== undefined) return hash;
  throw require('node/errors').codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${algorithm}`);
}

module.exports = { toBytes, findHash, requireHash };
