'use strict';

// Standard input, which is what was piped into runswhen.

const { Buffer } = require('node/buffer');
const { system } = require('node/fs/system');
const Readable = require('node/stream/readable');

const CHUNK_BYTES = 65536;

function nextChunk() {
  const bytes = Buffer.alloc(CHUNK_BYTES);
  const count = system(['read'], 'read', 0, bytes, -1);
  return count === 0 ? null : bytes.subarray(0, count);
}

const stdin = new Readable({
  read() {
    binding.io('process.stdin', () => this.push(nextChunk()));
  },
});

module.exports = Object.assign(stdin, { fd: 0 });
