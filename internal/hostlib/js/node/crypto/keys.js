'use strict';

// Key derivation. Each function checks its arguments and returns the work, with the milliseconds
// that it takes Node on an ordinary machine.

const { Buffer } = require('node/buffer');
const { toBytes, requireHash } = require('node/crypto/inputs');
const { codedError } = require('node/errors');
const { validateInteger } = require('node/validate');

const INT32_MAX = 2 ** 31 - 1;
// The work for which the catalog gives the cost. A round of a hash wider than 256 bits takes twice as long.
const USUAL_PBKDF2_ROUNDS = { narrow: 200_000, wide: 100_000 };
const USUAL_SCRYPT_BLOCKS = 16384 * 8;

function pbkdf2(password, salt, iterations, length, digest) {
  const algorithm = requireHash(digest, 'digest');
  const inputs = [toBytes(password, 'password'), toBytes(salt, 'salt')];
  validateInteger(iterations, 'iterations', 1, INT32_MAX);
  validateInteger(length, 'keylen', 0, INT32_MAX);
  const hashSize = binding.digest(algorithm, new Uint8Array(0)).byteLength;
  const rounds = iterations * Math.ceil(length / hashSize);
  return {
    ms: (binding.costOf('crypto.pbkdf2Sync') * rounds) / USUAL_PBKDF2_ROUNDS[hashSize > 32 ? 'wide' : 'narrow'],
    work: () => Buffer.from(binding.pbkdf2(algorithm, ...inputs, iterations, length)),
  };
}

function scrypt(password, salt, length, options) {
  const inputs = [toBytes(password, 'password'), toBytes(salt, 'salt')];
  validateInteger(length, 'keylen', 0, INT32_MAX);
  const N = options?.N || options?.cost || 16384;
  const r = options?.r || options?.blockSize || 8;
  const p = options?.p || options?.parallelization || 1;
  for (const [name, value] of Object.entries({ N, r, p })) validateInteger(value, name, 0, 2 ** 32 - 1);
  const isTooLarge = 128 * r * (N + 2 + p) > (options?.maxmem || 32 * 2 ** 20);
  if (N < 2 || (N & (N - 1)) !== 0 || isTooLarge) {
    const reason = isTooLarge ? ': error:030000AC:digital envelope routines::memory limit exceeded' : '';
    throw codedError(RangeError, 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS', `Invalid scrypt params${reason}`);
  }
  return {
    ms: (binding.costOf('crypto.scryptSync') * N * r * p) / USUAL_SCRYPT_BLOCKS,
    work: () => Buffer.from(binding.scrypt(...inputs, N, r, p, length)),
  };
}

function hkdf(digest, key, salt, info, length) {
  const algorithm = requireHash(digest, 'digest');
  const inputs = [toBytes(key, 'ikm'), toBytes(salt, 'salt'), toBytes(info, 'info')];
  validateInteger(length, 'length', 0, INT32_MAX);
  return { ms: 0, work: () => binding.hkdf(algorithm, ...inputs, length) };
}

module.exports = { pbkdf2, scrypt, hkdf };
