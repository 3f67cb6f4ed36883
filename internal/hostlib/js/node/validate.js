'use strict';

// Argument checks that throw Node's errors. The errors load only when one is needed.

const errors = () => require('node/errors');

function typeValidator(type) {
  return (value, name) => {
    if (typeof value !== type) throw errors().invalidArgType(name, type, value);
  };
}

const validateNumber = typeValidator('number');

function validateInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  validateNumber(value, name);
  if (!Number.isInteger(value)) throw errors().outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw errors().outOfRange(name, `>= ${min} && <= ${max}`, value);
}

function validateObject(value, name) {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) {
    throw errors().invalidArgType(name, 'object', value);
  }
}

function validateArray(value, name) {
  if (!Array.isArray(value)) throw errors().invalidArgType(name, 'Array', value);
}

// An absent signal is valid.
function validateAbortSignal(signal, name) {
  if (signal !== undefined && (signal === null || typeof signal !== 'object' || !('aborted' in signal))) {
    throw errors().invalidArgType(name, 'AbortSignal', signal);
  }
}

module.exports = {
  validateFunction: typeValidator('function'),
  validateString: typeValidator('string'),
  validateBoolean: typeValidator('boolean'),
  validateNumber,
  validateInteger,
  validateObject,
  validateArray,
  validateAbortSignal,
};
