'use strict';

const { lacking, lackingValues } = require('node/lacking');
const { validateFunction } = require('node/validate');

const hashes = () => require('node/crypto/hashes');

for (const name of ['pbkdf2', 'scrypt', 'hkdf']) {
  exports[`${name}Sync`] = (...args) => {
    const { ms, work } = require('node/crypto/keys')[name](...args);
    binding.block(`crypto.${name}Sync`, ms);
    return work();
  };
  exports[name] = (...args) => {
    const callback = typeof args[args.length - 1] === 'function' ? args.pop() : undefined;
    const { ms, work } = require('node/crypto/keys')[name](...args);
    validateFunction(callback, 'callback');
    binding.io(`crypto.${name}`, () => callback(null, work()), Math.max(ms, 1), 1, '', callback);
  };
}

function timingSafeEqual(a, b) {
  const { codedError, invalidArgType } = require('node/errors');
  const [left, right] = [a, b].map((value, index) => {
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer)
      return require('node/buffer/encodings').bytesOf(value);
    throw invalidArgType(`buf${index + 1}`, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
  });
  if (left.length !== right.length) {
    throw codedError(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
  }
  return Buffer.compare(left, right) === 0;
}

for (const name of ['randomBytes', 'randomFill', 'randomFillSync', 'randomInt', 'randomUUID', 'getRandomValues']) {
  exports[name] = (...args) => require('node/crypto/random')[name](...args);
}

Object.assign(exports, {
  createHash: (algorithm, options) => new exports.Hash(algorithm, options),
  createHmac: (algorithm, key, options) => new exports.Hmac(algorithm, key, options),
  hash: (...args) => hashes().hash(...args),
  getHashes: () => [...binding.hashNames()],
  timingSafeEqual,
  ...lacking(
    'crypto',
    `argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman createECDH
     createPrivateKey createPublicKey createSecretKey createSign createVerify diffieHellman generateKey generateKeySync
     generateKeyPair generateKeyPairSync generatePrime generatePrimeSync getCiphers getCurves privateDecrypt
     privateEncrypt publicDecrypt publicEncrypt randomUUIDv7 sign verify KeyObject X509Certificate Certificate Cipheriv Decipheriv
     DiffieHellman ECDH Sign Verify getCipherInfo getDiffieHellman encapsulate decapsulate pseudoRandomBytes`,
  ),
});
lackingValues(exports, 'crypto', 'constants getFips');

require('node/lazy')(exports, {
  Hash: () => hashes().Hash,
  Hmac: () => hashes().Hmac,
  webcrypto: () => require('node/crypto/web'),
  subtle: () => require('node/crypto/web').subtle,
});
