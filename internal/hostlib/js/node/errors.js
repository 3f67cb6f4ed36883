'use strict';

// Node's errors with a `code`. Each function returns the error, for the caller to throw or pass on.

const TYPE_NAMES = ['string', 'function', 'number', 'object', 'Function', 'Object', 'boolean', 'bigint', 'symbol'];

function codedError(Base, code, message) {
  const error = new Base(message);
  const stack = `${error.name} [${code}]${String(error.stack).slice(error.name.length)}`;
  Object.defineProperty(error, 'stack', { value: stack, writable: true, configurable: true, enumerable: false });
  Object.defineProperty(error, 'toString', { value: toStringWithCode, writable: true, configurable: true });
  error.code = code;
  return error;
}

function toStringWithCode() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

function inspect(value, options) {
  return require('node/inspect')(value, options);
}

function listOf(words, conjunction) {
  if (words.length < 3) return words.join(` ${conjunction} `);
  return `${words.slice(0, -1).join(', ')}, ${conjunction} ${words[words.length - 1]}`;
}

// The words after "Received" in a message about a wrong type.
function describeReceived(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const name = value.constructor?.name;
    return name === undefined ? inspect(value, { depth: -1 }) : `an instance of ${name}`;
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`;
  const shown = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${shown.includes("'") ? JSON.stringify(shown) : `'${shown}'`})`;
}

function describeExpected(expected) {
  const isClass = (word) => word[0] >= 'A' && word[0] <= 'Z' && !word.includes(' ');
  const types = expected.filter((word) => TYPE_NAMES.includes(word)).map((word) => word.toLowerCase());
  const classes = expected.filter((word) => !TYPE_NAMES.includes(word) && isClass(word));
  const others = expected.filter((word) => !TYPE_NAMES.includes(word) && !isClass(word));
  const parts = [];
  if (types.length > 0) parts.push(`${types.length > 1 ? 'one of type' : 'of type'} ${listOf(types, 'or')}`);
  if (classes.length > 0) parts.push(`an instance of ${listOf(classes, 'or')}`);
  if (others.length > 0) parts.push(`${others.length > 1 ? 'one of ' : ''}${listOf(others, 'or')}`);
  return parts.join(' or ');
}

function roleOf(name) {
  return name.includes('.') ? 'property' : 'argument';
}

function invalidArgType(name, expected, value) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const wanted = describeExpected(Array.isArray(expected) ? expected : [expected]);
  const message = `The ${subject} must be ${wanted}. Received ${describeReceived(value)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

function invalidArgValue(name, value, reason = 'is invalid') {
  const text = inspect(value);
  const shown = text.length > 128 ? `${text.slice(0, 128)}...` : text;
  return codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `The ${roleOf(name)} '${name}' ${reason}. Received ${shown}`);
}

function invalidReturnValue(expected, name, value) {
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${describeReceived(value)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

function outOfRange(name, range, value) {
  const isHuge = (Number.isInteger(value) || typeof value === 'bigint') && Math.abs(Number(value)) > 2 ** 32;
  const shown = inspect(value, { numericSeparator: isHuge });
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

function missingArgs(...names) {
  const quoted = names.map((name) => `"${name}"`);
  const message = `The ${listOf(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
  return codedError(TypeError, 'ERR_MISSING_ARGS', message);
}

function unknownEncoding(encoding) {
  return codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${typeof encoding === 'object' ? inspect(encoding) : encoding}`);
}

class AbortError extends Error {
  constructor(cause) {
    super('The operation was aborted', cause === undefined ? undefined : { cause });
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

function abortError(cause) {
  return new AbortError(cause);
}

// The one error for an API that the real host has and a trace lacks.
function unsupported(name) {
  return codedError(Error, 'ERR_RUNSWHEN_UNSUPPORTED', binding.lacks(name));
}

module.exports = {
  codedError,
  invalidArgType,
  invalidArgValue,
  invalidReturnValue,
  outOfRange,
  missingArgs,
  unknownEncoding,
  abortError,
  unsupported,
};
