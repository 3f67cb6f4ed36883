'use strict';

// gzip and deflate, in sync, callback and stream forms. A stream does its work when its input ends.

const { Buffer } = require('node/buffer');
const { toBytes } = require('node/crypto/inputs');
const { lacking, lackingValues } = require('node/lacking');
const { validateFunction, validateInteger } = require('node/validate');

const constants = { Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1 };
const GZIP_FIRST_BYTE = 0x1f;

function compress(format, bytes, options) {
  const level = options?.level ?? constants.Z_DEFAULT_COMPRESSION;
  validateInteger(level, 'options.level', constants.Z_DEFAULT_COMPRESSION, constants.Z_BEST_COMPRESSION);
  return Buffer.from(binding.compress(format, bytes, level));
}

function decompress(format, bytes) {
  const result = binding.decompress(format, bytes);
  if (typeof result !== 'string') return Buffer.from(result);
  const isCutShort = result === 'unexpected end of file';
  throw Object.assign(new Error(result), isCutShort ? { errno: -5, code: 'Z_BUF_ERROR' } : { errno: -3, code: 'Z_DATA_ERROR' });
}

const CODECS = {
  gzip: (bytes, options) => compress('gzip', bytes, options),
  deflate: (bytes, options) => compress('zlib', bytes, options),
  deflateRaw: (bytes, options) => compress('raw', bytes, options),
  gunzip: (bytes) => decompress('gzip', bytes),
  inflate: (bytes) => decompress('zlib', bytes),
  inflateRaw: (bytes) => decompress('raw', bytes),
  unzip: (bytes) => decompress(bytes[0] === GZIP_FIRST_BYTE ? 'gzip' : 'zlib', bytes),
};

const costOf = (name) => binding.costOf(`zlib.${name}Sync`);

function inThreadPool(name, bytes, options, callback) {
  const finish = () => {
    let result;
    try {
      result = CODECS[name](bytes, options);
    } catch (error) {
      callback(error);
      return;
    }
    callback(null, result);
  };
  binding.io(`zlib.${name}`, finish, costOf(name), 1, '', callback);
}

function createStream(name, options) {
  const { Transform } = require('node/stream/transform');
  const chunks = [];
  return new Transform({
    transform(chunk, encoding, callback) {
      chunks.push(chunk);
      callback();
    },
    flush: (callback) => inThreadPool(name, Buffer.concat(chunks), options, callback),
  });
}

for (const name of Object.keys(CODECS)) {
  exports[`${name}Sync`] = (data, options) => {
    const bytes = toBytes(data, 'buffer');
    binding.block(`zlib.${name}Sync`, costOf(name));
    return CODECS[name](bytes, options);
  };
  exports[name] = (data, options, callback = options) => {
    validateFunction(callback, 'callback');
    inThreadPool(name, toBytes(data, 'buffer'), options, callback);
  };
  exports[`create${name[0].toUpperCase()}${name.slice(1)}`] = (options) => createStream(name, options);
}

Object.assign(
  exports,
  { constants },
  lacking(
    'zlib',
    `Gzip Gunzip Deflate Inflate DeflateRaw InflateRaw Unzip crc32 BrotliCompress BrotliDecompress
    brotliCompress brotliCompressSync createBrotliCompress brotliDecompress brotliDecompressSync createBrotliDecompress
    zstdCompress zstdCompressSync createZstdCompress zstdDecompress zstdDecompressSync createZstdDecompress`,
  ),
);
lackingValues(exports, 'zlib', 'codes');
