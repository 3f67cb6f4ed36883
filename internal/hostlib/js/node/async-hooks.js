'use strict';

// The event loop carries one context from each job to those that it schedules. Here, that context is
// a map from each AsyncLocalStorage to its store, which is copied and never changed.

const { lacking, lackingValues } = require('node/lacking');
const { validateFunction, validateString } = require('node/validate');

function runIn(context, fn, self, args) {
  const outer = binding.getContext();
  binding.setContext(context);
  try {
    return fn.apply(self, args);
  } finally {
    binding.setContext(outer);
  }
}

let lastResourceId = 1;

class AsyncResource {
  #context = binding.getContext();
  #id = ++lastResourceId;

  constructor(type) {
    validateString(type, 'type');
  }

  static bind(fn, type, self) {
    return new AsyncResource(type ?? 'bound-anonymous-fn').bind(fn, self);
  }

  runInAsyncScope(fn, self, ...args) {
    return runIn(this.#context, fn, self, args);
  }

  bind(fn, self) {
    validateFunction(fn, 'fn');
    const resource = this;
    function bound(...args) {
      return resource.runInAsyncScope(fn, self ?? this, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  asyncId() {
    return this.#id;
  }

  // Only hooks hear of this, and a trace has none.
  emitDestroy() {
    return this;
  }
}

lackingValues(AsyncResource.prototype, 'AsyncResource', 'triggerAsyncId');

class AsyncLocalStorage {
  #options;

  constructor(options = {}) {
    this.#options = options;
  }

  static bind(fn) {
    return AsyncResource.bind(fn);
  }

  static snapshot() {
    return AsyncResource.bind((fn, ...args) => fn(...args));
  }

  get name() {
    return `${this.#options.name ?? ''}`;
  }

  getStore() {
    const context = binding.getContext();
    return context?.has(this) ? context.get(this) : this.#options.defaultValue;
  }

  // Only this storage is put back, so another one that fn enters stays entered.
  run(store, fn, ...args) {
    const outer = this.getStore();
    if (Object.is(outer, store)) return fn.apply(null, args);
    this.enterWith(store);
    try {
      return fn.apply(null, args);
    } finally {
      this.enterWith(outer);
    }
  }

  exit(fn, ...args) {
    return this.run(undefined, fn, ...args);
  }

  enterWith(store) {
    binding.setContext(new Map(binding.getContext()).set(this, store));
  }

  disable() {
    binding.getContext()?.delete(this);
  }
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  ...lacking('async_hooks', 'createHook executionAsyncId triggerAsyncId executionAsyncResource'),
};
