'use strict';
// Built-ins that goja lacks. Nothing is ever collected in a trace, which keeps it the same on every run.

function checkTarget(target, message) {
  if (Object(target) !== target && typeof target !== 'symbol') throw new TypeError(`${message}: ${String(target)}`);
}

class WeakRef {
  #target;

  constructor(target) {
    checkTarget(target, 'Invalid WeakRef constructor: invalid target');
    this.#target = target;
  }

  deref() {
    return this.#target;
  }
}

class FinalizationRegistry {
  #tokens = new WeakSet();

  constructor(cleanup) {
    if (typeof cleanup !== 'function') throw new TypeError('FinalizationRegistry: cleanup must be callable');
  }

  register(target, heldValue, token) {
    checkTarget(target, 'FinalizationRegistry.prototype.register: invalid target');
    if (token !== undefined) this.#tokens.add(token);
  }

  unregister(token) {
    return this.#tokens.delete(token);
  }
}

class SuppressedError extends Error {
  constructor(error, suppressed, message) {
    super(message);
    Object.defineProperty(this, 'error', { value: error, writable: true, configurable: true });
    Object.defineProperty(this, 'suppressed', { value: suppressed, writable: true, configurable: true });
  }
}
Object.defineProperty(SuppressedError.prototype, 'name', { value: 'SuppressedError', writable: true, configurable: true });

for (const { name, prototype } of [WeakRef, FinalizationRegistry]) {
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}

module.exports = { WeakRef, FinalizationRegistry, SuppressedError };
