'use strict';
// What the web's interfaces have in common: hidden state, constants, and each host's words for a bad call.

// The key of an object's internal state. A symbol stays out of Object.keys and JSON.
const slots = Symbol('slots');

const isBrowser = binding.isBrowser();

// Passed to a constructor that only the host may call.
const hostKey = Symbol('host');

// A place is 'Interface.method', or 'Interface' for its constructor.
function failure(place, reason) {
  const [owner, method] = place.split('.');
  if (method === undefined) return `Failed to construct '${owner}': ${reason}`;
  return `Failed to execute '${method}' on '${owner}': ${reason}`;
}

// Chromium says where a call failed; Node gives the reason alone, often in other words.
function worded(place, reason, nodeReason = reason) {
  return isBrowser ? failure(place, reason) : nodeReason;
}

function domError(name, message) {
  const DOMException = require('web/dom-exception');
  return new DOMException(message, name);
}

function requireArguments(place, given, ...names) {
  if (given >= names.length) return;
  if (!isBrowser) throw require('node/errors').missingArgs(...names);
  const plural = names.length > 1 ? 's' : '';
  throw new TypeError(failure(place, `${names.length} argument${plural} required, but only ${given} present.`));
}

function wrongType(place, position, type, name, value) {
  if (!isBrowser) return require('node/errors').invalidArgType(name, type, value);
  return new TypeError(failure(place, `parameter ${position} is not of type '${type}'.`));
}

function requireHostKey(place, key) {
  if (key === hostKey) return;
  if (isBrowser) throw new TypeError(failure(place, 'Illegal constructor'));
  throw require('node/errors').codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

function defineAccessor(object, name, get, set) {
  Object.defineProperty(object, name, { get, set, enumerable: true, configurable: true });
}

// Gives a class read-only properties that show the slots of the same names.
function exposeSlots(Class, names) {
  for (const name of names) {
    defineAccessor(Class.prototype, name, function get() {
      return this[slots][name];
    });
  }
}

function defineConstants(Class, constants) {
  for (const [name, value] of Object.entries(constants)) {
    for (const owner of [Class, Class.prototype]) Object.defineProperty(owner, name, { value, enumerable: true });
  }
}

// Names a class for Object.prototype.toString, and lists the properties that Node's console shows.
function describeClass(Class, shown = []) {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  if (isBrowser) return;
  Class.prototype[Symbol.for('nodejs.util.inspect.custom')] = function inspectFields(depth, options, inspect) {
    const name = this.constructor.name;
    if (depth < 0) return `[${name}]`;
    const entries = typeof shown === 'function' ? shown(this) : shown.map((key) => [key, this[key]]);
    return `${name} ${inspect(Object.fromEntries(entries), { ...options, depth })}`;
  };
}

function unsupported(name) {
  return require('node/errors').unsupported(name);
}

// Makes a property that the page may replace, as `var event` does, with a value of its own.
function defineReplaceable(object, name, get) {
  Object.defineProperty(object, name, {
    get,
    set(value) {
      Object.defineProperty(this ?? object, name, { value, writable: true, enumerable: true, configurable: true });
    },
    configurable: true,
  });
}

// Members that the real host has and a trace lacks. A name that ends in () fails when called, any other when touched.
function defineLacking(object, owner, names) {
  for (const name of names) {
    const fail = function fail() {
      throw unsupported(object === globalThis ? name : `${owner}.${name}`);
    };
    if (name.endsWith('()')) object[name.slice(0, -2)] = fail;
    else if (object === globalThis) defineReplaceable(object, name, fail);
    else Object.defineProperty(object, name, { get: fail, set: fail, configurable: true });
  }
}

module.exports = {
  slots,
  isBrowser,
  hostKey,
  failure,
  worded,
  domError,
  requireArguments,
  wrongType,
  requireHostKey,
  defineAccessor,
  defineReplaceable,
  exposeSlots,
  defineConstants,
  describeClass,
  unsupported,
  defineLacking,
};
