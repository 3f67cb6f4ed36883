'use strict';
// DisposableStack and AsyncDisposableStack.

const { throwAll } = binding.requireEngine('disposal');

// Holds the functions that dispose, in the order in which they were added. They are null once it is disposed.
const disposers = Symbol('disposers');

function pending(stack, method) {
  if (stack[disposers] !== null) return stack[disposers];
  const { name } = stack.constructor;
  throw new ReferenceError(`Cannot call ${name}.prototype.${method} on an already-disposed DisposableStack`);
}

function add(stack, method, dispose, self, ...args) {
  const list = pending(stack, method);
  if (typeof dispose !== 'function') throw require('core/type-errors').notAFunction(dispose, '');
  list.push(() => dispose.apply(self, args));
}

function takeAll(stack) {
  const list = stack[disposers] ?? [];
  stack[disposers] = null;
  return list;
}

function defineStack(name, disposerOf, methods) {
  class Stack {
    constructor() {
      Object.defineProperty(this, disposers, { value: [], writable: true });
    }

    get disposed() {
      return this[disposers] === null;
    }

    use(resource) {
      if (resource !== null && resource !== undefined) add(this, 'use', disposerOf(resource), resource);
      else pending(this, 'use').push(() => {}); // an async stack still awaits once for it
      return resource;
    }

    adopt(value, dispose) {
      add(this, 'adopt', dispose, undefined, value);
      return value;
    }

    defer(dispose) {
      add(this, 'defer', dispose);
    }

    move() {
      pending(this, 'move');
      return Object.assign(new Stack(), { [disposers]: takeAll(this) });
    }
  }
  Object.assign(Stack.prototype, methods, { [Symbol.toStringTag]: name });
  exports[name] = Object.defineProperty(Stack, 'name', { value: name });
}

function dispose() {
  const errors = [];
  for (const disposer of takeAll(this).reverse()) {
    try {
      disposer();
    } catch (error) {
      errors.push(error);
    }
  }
  throwAll(errors);
}

async function disposeAsync() {
  const errors = [];
  for (const disposer of takeAll(this).reverse()) {
    try {
      await disposer();
    } catch (error) {
      errors.push(error);
    }
  }
  throwAll(errors);
}

defineStack('DisposableStack', (resource) => resource[Symbol.dispose], { dispose, [Symbol.dispose]: dispose });
defineStack('AsyncDisposableStack', (resource) => resource[Symbol.asyncDispose] ?? resource[Symbol.dispose], {
  disposeAsync,
  [Symbol.asyncDispose]: disposeAsync,
});
