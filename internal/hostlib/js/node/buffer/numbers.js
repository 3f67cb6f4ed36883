'use strict';

// Buffer's methods that read and write numbers.

const { codedError, outOfRange } = require('node/errors');
const { validateInteger, validateNumber } = require('node/validate');

function viewAt(buffer, offset, size) {
  validateNumber(offset, 'offset');
  if (!Number.isInteger(offset)) throw outOfRange('offset', 'an integer', offset);
  if (buffer.length < size) {
    throw codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', 'Attempt to access memory outside buffer bounds');
  }
  if (offset < 0 || offset > buffer.length - size)
    throw outOfRange('offset', `>= 0 and <= ${buffer.length - size}`, offset);
  return new DataView(buffer.buffer, buffer.byteOffset + offset, size);
}

function checkRange(value, size, isSigned) {
  const bits = size * 8 - (isSigned ? 1 : 0);
  const limit = 1n << BigInt(bits);
  const min = isSigned ? -limit : 0n;
  if (!(value < min || value > limit - 1n)) return;
  if (size <= 4) throw outOfRange('value', `>= ${min} and <= ${limit - 1n}`, value);
  const n = size === 8 ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  throw outOfRange('value', `>= ${isSigned ? `-(${power})` : `0${n}`} and < ${power}`, value);
}

function readInteger(buffer, offset, size, isSigned, isLittle) {
  const view = viewAt(buffer, offset, size);
  let value = 0;
  for (let index = 0; index < size; index++) value = value * 256 + view.getUint8(isLittle ? size - 1 - index : index);
  return isSigned && value >= 256 ** size / 2 ? value - 256 ** size : value;
}

function writeInteger(buffer, value, offset, size, isSigned, isLittle) {
  checkRange(value, size, isSigned);
  const view = viewAt(buffer, offset, size);
  let rest = Math.trunc(value);
  for (let index = 0; index < size; index++) {
    view.setUint8(isLittle ? index : size - 1 - index, rest);
    rest = Math.floor(rest / 256);
  }
  return offset + size;
}

const methods = {};

function addInteger(name, fixedSize, isSigned, isLittle) {
  function sizeOf(given) {
    if (fixedSize === undefined) validateInteger(given, 'byteLength', 1, 6);
    return fixedSize ?? given;
  }
  methods[`read${name}`] = function (offset = 0, size) {
    return readInteger(this, offset, sizeOf(size), isSigned, isLittle);
  };
  methods[`write${name}`] = function (value, offset = 0, size) {
    return writeInteger(this, +value, offset, sizeOf(size), isSigned, isLittle);
  };
}

function addViewed(name, type, size, isLittle) {
  methods[`read${name}`] = function (offset = 0) {
    return viewAt(this, offset, size)[`get${type}`](0, isLittle);
  };
  methods[`write${name}`] = function (value, offset = 0) {
    if (typeof value === 'bigint') checkRange(value, size, type === 'BigInt64');
    viewAt(this, offset, size)[`set${type}`](0, value, isLittle);
    return offset + size;
  };
}

for (const [order, isLittle] of Object.entries({ LE: true, BE: false })) {
  addViewed(`Float${order}`, 'Float32', 4, isLittle);
  addViewed(`Double${order}`, 'Float64', 8, isLittle);
  for (const [type, isSigned] of Object.entries({ Int: true, UInt: false, Uint: false })) {
    addInteger(`${type}8`, 1, isSigned, isLittle);
    addInteger(`${type}16${order}`, 2, isSigned, isLittle);
    addInteger(`${type}32${order}`, 4, isSigned, isLittle);
    addInteger(`${type}${order}`, undefined, isSigned, isLittle);
    addViewed(`Big${type}64${order}`, isSigned ? 'BigInt64' : 'BigUint64', 8, isLittle);
  }
}

for (const size of [2, 4, 8]) {
  methods[`swap${size * 8}`] = function () {
    if (this.length % size !== 0) {
      throw codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${size * 8}-bits`);
    }
    for (let start = 0; start < this.length; start += size) this.subarray(start, start + size).reverse();
    return this;
  };
}

module.exports = methods;
