'use strict';

// Hash and Hmac. They collect their input, and the natives digest it in one go.

const { Buffer } = require('node/buffer');
const { toBytes, findHash, requireHash } = require('node/crypto/inputs');
const { codedError } = require('node/errors');
const { Transform } = require('node/stream/transform');
const { validateString } = require('node/validate');

const BYTES_PER_MS = 1_500_000;

const progress = Symbol('progress');

function digestOf(algorithm, bytes, key) {
  if (bytes.length >= BYTES_PER_MS) binding.block('crypto hash', bytes.length / BYTES_PER_MS);
  return Buffer.from(key === undefined ? binding.digest(algorithm, bytes) : binding.hmac(algorithm, key, bytes));
}

function encoded(digest, encoding) {
  return Buffer.isEncoding(encoding) ? digest.toString(encoding) : digest;
}

function inputOf(digester) {
  const { chunks, result } = digester[progress];
  if (result !== undefined) throw codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
  return chunks;
}

class Digester extends Transform {
  constructor(algorithm, key, options) {
    super(options);
    this[progress] = { algorithm, key, chunks: [], result: undefined };
  }

  update(data, encoding) {
    inputOf(this).push(toBytes(data, 'data', encoding).slice());
    return this;
  }

  digest(encoding) {
    const state = this[progress];
    if (state.key !== undefined && state.result !== undefined) return encoded(Buffer.alloc(0), encoding);
    state.result = digestOf(state.algorithm, Buffer.concat(inputOf(this)), state.key);
    return encoded(state.result, encoding);
  }

  _transform(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  }

  // A hash that has been streamed to its end can still be asked for its digest.
  _flush(callback) {
    const { algorithm, chunks, key } = this[progress];
    callback(null, digestOf(algorithm, Buffer.concat(chunks), key));
  }
}

class Hash extends Digester {
  constructor(algorithm, options) {
    validateString(algorithm, 'algorithm');
    if (findHash(algorithm) === undefined) throw new Error('Digest method not supported');
    super(findHash(algorithm), undefined, options);
  }

  copy(options) {
    return new Hash(this[progress].algorithm, options).update(Buffer.concat(inputOf(this)));
  }
}

class Hmac extends Digester {
  constructor(algorithm, key, options) {
    super(requireHash(algorithm, 'hmac'), toBytes(key, 'key', options?.encoding).slice(), options);
  }
}

function hash(algorithm, data, options) {
  const encoding = (typeof options === 'object' ? options?.outputEncoding : options) ?? 'hex';
  return new Hash(algorithm).update(data).digest(encoding);
}

module.exports = { Hash, Hmac, hash };
