'use strict';

// The global `crypto`, for both hosts.

const { toBytes, findHash } = require('node/crypto/inputs');
const { getRandomValues, randomUUID } = require('node/crypto/random');
const { lacking } = require('node/lacking');

function digest(algorithm, data) {
  return new Promise((resolve) => {
    const name = `${algorithm?.name ?? algorithm}`;
    if (!/^sha-\d+$/i.test(name) || !findHash(name))
      throw new DOMException('Unrecognized algorithm name', 'NotSupportedError');
    const result = binding.digest(findHash(name), toBytes(data, 'data'));
    binding.io('crypto.subtle.digest', () => resolve(result));
  });
}

const KEYED = 'encrypt decrypt sign verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey';

module.exports = { getRandomValues, randomUUID, subtle: { digest, ...lacking('crypto.subtle', KEYED) } };
