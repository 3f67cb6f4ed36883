'use strict';

// TypeErrors in V8's words. Each function returns the error.

// How V8 shows a value in a message, without running any of the program's code.
function describe(value) {
  if (Array.isArray(value)) return '[object Array]';
  if (value !== null && typeof value === 'object') return `#<${value.constructor?.name ?? 'Object'}>`;
  return String(value);
}

function notAFunction(value, prefix) {
  return new TypeError(`${prefix}${typeof value === 'string' ? `"${value}"` : describe(value)} is not a function`);
}

function incompatibleReceiver(method, receiver) {
  return new TypeError(`Method ${method} called on incompatible receiver ${describe(receiver)}`);
}

function notIterable(value) {
  const showsValue = value === null || typeof value === 'number' || typeof value === 'boolean';
  const subject = showsValue ? `${typeof value} ${value}` : typeof value;
  return new TypeError(`${subject} is not iterable (cannot read property Symbol(Symbol.iterator))`);
}

module.exports = { describe, notAFunction, incompatibleReceiver, notIterable };
