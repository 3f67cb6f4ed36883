'use strict';

// Random values, which are the same in every trace.

const { Buffer } = require('node/buffer');
const { bytesOf } = require('node/buffer/encodings');
const { invalidArgType, outOfRange } = require('node/errors');
const { validateFunction, validateInteger } = require('node/validate');

const INT32_MAX = 2 ** 31 - 1;
const WIDEST_RANGE = 2 ** 48 - 1;

function fromThreadPool(label, callback, work) {
  validateFunction(callback, 'callback');
  binding.io(label, () => callback(null, work()), 1, 1, '', callback);
}

function randomBytes(size, callback) {
  validateInteger(typeof size === 'number' ? Math.trunc(size) : size, 'size', 0, INT32_MAX);
  const work = () => Buffer.from(binding.randomBytes(size));
  if (callback === undefined) return work();
  return size === 0 ? callback(null, work()) : fromThreadPool('crypto.randomBytes', callback, work);
}

function filling(buffer, offset = 0, size) {
  if (!ArrayBuffer.isView(buffer) && !(buffer instanceof ArrayBuffer)) {
    throw invalidArgType('buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  }
  const unit = buffer.BYTES_PER_ELEMENT ?? 1;
  const capacity = buffer.byteLength / unit;
  validateInteger(offset, 'offset', 0, capacity);
  const count = size ?? capacity - offset;
  validateInteger(count, 'size', 0, capacity - offset);
  return () => {
    bytesOf(buffer).set(randomBytes(count * unit), offset * unit);
    return buffer;
  };
}

function randomFillSync(buffer, offset, size) {
  return filling(buffer, offset, size)();
}

function randomFill(...args) {
  const callback = args.pop();
  fromThreadPool('crypto.randomFill', callback, filling(...args));
}

function randomInt(...args) {
  const callback = typeof args[args.length - 1] === 'function' ? args.pop() : undefined;
  const [min, max] = args[1] === undefined ? [0, args[0]] : args;
  for (const [name, value] of Object.entries({ min, max })) {
    if (!Number.isSafeInteger(value)) throw invalidArgType(name, 'a safe integer', value);
  }
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (max - min > WIDEST_RANGE) throw outOfRange('max - min', `<= ${WIDEST_RANGE}`, max - min);
  const work = () => min + (randomBytes(6).readUIntBE(0, 6) % (max - min));
  return callback === undefined ? work() : fromThreadPool('crypto.randomInt', callback, work);
}

function randomUUID() {
  const bytes = randomBytes(16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

const getRandomValues = (array) => randomFillSync(array);

module.exports = { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, getRandomValues };
