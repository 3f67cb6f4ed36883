'use strict';

// Checks fs's arguments, and turns their many forms into one.

const { findEncoding, encode, decode, bytesOf } = require('node/buffer/encodings');
const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = require('node/fs/constants');
const { validateAbortSignal, validateInteger } = require('node/validate');

const errors = () => require('node/errors');
const FLAG_LETTERS = { r: O_RDONLY, w: O_WRONLY | O_CREAT | O_TRUNC, a: O_WRONLY | O_CREAT | O_APPEND };

function toPath(given, name = 'path') {
  let path = given;
  if (given instanceof Uint8Array) path = decode(given);
  else if (given?.href && given.protocol) path = require('node/url').fileURLToPath(given.href);
  if (typeof path !== 'string') throw errors().invalidArgType(name, ['string', 'Buffer', 'URL'], given);
  if (path.includes('\0'))
    throw errors().invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  return path;
}

function toDescriptor(fd) {
  validateInteger(fd, 'fd', 0, 2 ** 31 - 1);
  return fd;
}

// What readFile and writeFile work on: a descriptor, or a path.
function toFile(file) {
  const fd = typeof file === 'number' ? file : file?.fd;
  return typeof fd === 'number' ? fd : toPath(file);
}

// Options may be given as just an encoding.
function toOptions(given) {
  if (given == null || typeof given === 'function') return {};
  if (typeof given !== 'string' && typeof given !== 'object')
    throw errors().invalidArgType('options', ['string', 'Object'], given);
  const options = typeof given === 'string' ? { encoding: given } : given;
  if (options.encoding !== 'buffer' && findEncoding(options.encoding) === undefined) {
    throw errors().invalidArgValue('encoding', options.encoding, 'is invalid encoding');
  }
  validateAbortSignal(options.signal, 'options.signal');
  return options;
}

function toFlags(flags) {
  if (typeof flags === 'number') return flags;
  if (!/^(rs?|sr|wx?|xw|a[xs]?|[xs]a)\+?$/.test(flags)) throw errors().invalidArgValue('flags', flags);
  const base = FLAG_LETTERS[/[rwa]/.exec(flags)[0]] | (flags.includes('x') ? O_EXCL : 0);
  return flags.endsWith('+') ? (base & ~O_WRONLY) | O_RDWR : base;
}

function toMode(mode) {
  if (typeof mode === 'string') {
    if (/^[0-7]+$/.test(mode)) return parseInt(mode, 8);
    throw errors().invalidArgValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
  }
  validateInteger(mode, 'mode', 0, 2 ** 32 - 1);
  return mode;
}

function toMilliseconds(time) {
  if (time instanceof Date) return time.getTime();
  if (typeof time !== 'object' && Number.isFinite(+time)) return time * 1000;
  throw errors().invalidArgType('time', ['Date', 'an Time in seconds'], time);
}

function toBytes(data, encoding, name) {
  if (typeof data === 'string') return encode(data, encoding);
  if (ArrayBuffer.isView(data)) return bytesOf(data);
  throw errors().invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

// -1 stands for the descriptor's current position.
function toPosition(position) {
  if (position == null) return -1;
  if (typeof position !== 'bigint') validateInteger(position, 'position', -1);
  return Number(position);
}

// The part of a buffer that read and write use. The three numbers may also come as one object.
function toWindow(buffer, ...numbers) {
  if (!ArrayBuffer.isView(buffer))
    throw errors().invalidArgType('buffer', ['Buffer', 'TypedArray', 'DataView'], buffer);
  const [first] = numbers;
  const [offset, length, position] =
    first !== null && typeof first === 'object' ? [first.offset, first.length, first.position] : numbers;
  const start = offset ?? 0;
  validateInteger(start, 'offset', 0);
  const room = buffer.byteLength - start;
  if (room < 0) throw errors().outOfRange('offset', `<= ${buffer.byteLength}`, start);
  if (length < 0 || length > room) throw errors().outOfRange('length', length < 0 ? '>= 0' : `<= ${room}`, length);
  return { bytes: bytesOf(buffer).subarray(start, start + (length ?? room)), position: toPosition(position) };
}

// Bytes as the caller's encoding asks: text, or a Buffer.
function fromBytes(bytes, encoding) {
  return encoding && encoding !== 'buffer' ? decode(bytes, encoding) : Buffer.from(bytes.buffer);
}

function fromName(name, encoding) {
  return encoding ? fromBytes(encode(name), encoding) : name;
}

module.exports = {
  toPath,
  toDescriptor,
  toFile,
  toOptions,
  toFlags,
  toMode,
  toMilliseconds,
  toBytes,
  toPosition,
  toWindow,
  fromBytes,
  fromName,
};
