'use strict';
// Async generators and `for await`, with the awaits that ECMAScript specifies and no others.
// The body of an async generator is a plain generator: what it yields is awaited, unless it is a Yielded.

const IntrinsicPromise = require('core/promise').Promise;
const { awaitValue } = binding;

class Yielded {
  #brand;

  constructor(value) {
    this.value = value;
  }

  // Unlike instanceof, this calls no trap of a proxy that the program awaits.
  static is(value) {
    return isObject(value) && #brand in value;
  }
}

function isObject(value) {
  return Object(value) === value;
}

function checkResult(result) {
  if (!isObject(result)) throw new TypeError(`Iterator result ${String(result)} is not an object`);
  return result;
}

function deferred() {
  const capability = {};
  capability.promise = new IntrinsicPromise((resolve, reject) => Object.assign(capability, { resolve, reject }));
  return capability;
}

/** Calls resume(rejected, result) once value is awaited, or at once if it cannot be. */
function awaitThen(value, resume) {
  try {
    awaitValue(value, resume);
  } catch (error) {
    resume(true, error);
  }
}

/** Wraps a plain iterator, awaiting each of its values. */
function fromSync(iterator) {
  const { next } = iterator;
  const closeQuietly = () => {
    try {
      iterator.return?.();
    } catch {
      // The error that made it close is the one to report.
    }
  };
  const continuation = (step, closesOnRejection) =>
    new IntrinsicPromise((resolve, reject) => {
      const result = step(resolve);
      if (result === undefined) return;
      const { done, value } = result;
      awaitThen(value, (rejected, outcome) => {
        if (!rejected) return resolve({ value: outcome, done: Boolean(done) });
        if (closesOnRejection && !done) closeQuietly();
        return reject(outcome);
      });
    });
  return {
    next: (...args) => continuation(() => checkResult(next.apply(iterator, args)), true),
    return: (...args) =>
      continuation((resolve) => {
        const method = iterator.return;
        return method == null ? resolve({ value: args[0], done: true }) : checkResult(method.apply(iterator, args));
      }, false),
    throw: (error) =>
      continuation(() => {
        const method = iterator.throw;
        if (method != null) return checkResult(method.call(iterator, error));
        iterator.return?.();
        throw new TypeError("The iterator does not provide a 'throw' method.");
      }, true),
  };
}

function getAsyncIterator(iterable, subject) {
  if (iterable == null) throw new TypeError(`Cannot read properties of ${iterable} (reading 'Symbol(Symbol.asyncIterator)')`);
  const asyncMethod = iterable[Symbol.asyncIterator];
  const method = asyncMethod ?? iterable[Symbol.iterator];
  if (typeof method !== 'function') throw new TypeError(`${subject} is not async iterable`);
  const iterator = method.call(iterable);
  if (!isObject(iterator)) throw new TypeError('Result of the Symbol.asyncIterator method is not an object');
  return asyncMethod == null ? fromSync(iterator) : iterator;
}

/** The state of one `for await` loop; see lowerForAwait in the compiler. */
class Iteration {
  #iterator;
  #next;
  #return;
  #inBody = false;

  constructor(iterator) {
    this.#iterator = iterator;
    this.#next = iterator.next;
  }

  next() {
    this.#inBody = false;
    return this.#next.call(this.#iterator);
  }

  take(result) {
    if (checkResult(result).done) return false;
    this.value = result.value;
    this.#inBody = true;
    return true;
  }

  mustClose() {
    if (!this.#inBody) return false;
    this.#inBody = false;
    this.#return = this.#iterator.return;
    return this.#return != null;
  }

  close() {
    return this.#return.call(this.#iterator);
  }

  check(result) {
    checkResult(result);
  }
}

/** Yields, and gives the request that resumes the generator. The value of a return is awaited first. */
function* suspend(value, methodOnRejection) {
  const request = yield new Yielded(value);
  if (request.method !== 'return') return request;
  try {
    return { method: 'return', value: yield request.value };
  } catch (error) {
    return { method: methodOnRejection, value: error };
  }
}

/** Asks the driver to return from the generator's body, which a delegate cannot do by itself. */
class Returning extends Yielded {}

function* yieldValue(operand) {
  const { method, value } = yield* suspend(yield operand, 'throw');
  if (method === 'throw') throw value;
  return method === 'return' ? yield new Returning(value) : value;
}

function* yieldAll(iterable) {
  const iterator = getAsyncIterator(iterable, 'The operand of yield*');
  const { next } = iterator;
  let request = { method: 'next', value: undefined };
  for (;;) {
    const method = request.method === 'next' ? next : iterator[request.method];
    if (method == null && request.method === 'return') return yield new Returning(yield request.value);
    if (method == null && request.method === 'throw') {
      if (iterator.return != null) checkResult(yield iterator.return());
      throw new TypeError("The iterator does not provide a 'throw' method.");
    }
    const result = checkResult(yield method.call(iterator, request.value));
    if (result.done) return request.method === 'return' ? yield new Returning(result.value) : result.value;
    // Where the value of a return is rejected, V8 passes the reason to next, not to throw.
    request = yield* suspend(result.value, 'next');
  }
}

/** Serves an async generator's requests one at a time. */
class Driver {
  #body;
  #requests = [];
  #state = 'new';

  constructor(body) {
    this.#body = body;
  }

  request(method, value) {
    const capability = deferred();
    this.#requests.push({ method, value, capability });
    if (this.#state !== 'running') this.#serve();
    return capability.promise;
  }

  #serve() {
    const request = this.#requests[0];
    if (request === undefined) return;
    const state = this.#state;
    this.#state = 'running';
    if (state === 'suspended' || (state === 'new' && request.method === 'next')) {
      this.#resume('next', request);
    } else if (request.method === 'return') {
      awaitThen(request.value, (rejected, value) => this.#answer('done', rejected, value));
    } else {
      this.#answer('done', request.method === 'throw', request.method === 'throw' ? request.value : undefined);
    }
  }

  #resume(method, input) {
    let step;
    try {
      step = this.#body[method](input);
    } catch (error) {
      this.#answer('done', true, error);
      return;
    }
    const { done, value } = step;
    if (done) this.#answer('done', false, value);
    else if (!Yielded.is(value)) awaitThen(value, (rejected, result) => this.#resume(rejected ? 'throw' : 'next', result));
    else if (value instanceof Returning) this.#resume('return', value.value);
    else this.#answer('suspended', false, value.value);
  }

  #answer(state, rejected, value) {
    const { capability } = this.#requests.shift();
    if (rejected) capability.reject(value);
    else capability.resolve({ value, done: state === 'done' });
    this.#state = state;
    this.#serve();
  }
}

const asyncIteratorPrototype = {
  [Symbol.asyncIterator]() {
    return this;
  },
  [Symbol.asyncDispose]() {
    return IntrinsicPromise.try(() => this.return?.()).then(() => {});
  },
};
for (const key of Object.getOwnPropertySymbols(asyncIteratorPrototype)) {
  Object.defineProperty(asyncIteratorPrototype, key, { enumerable: false });
}

class AsyncGenerator {
  #driver;

  constructor(body) {
    this.#driver = new Driver(body);
  }

  static #request(generator, method, value) {
    if (isObject(generator) && #driver in generator) return generator.#driver.request(method, value);
    return IntrinsicPromise.reject(require('core/type-errors').incompatibleReceiver(`[AsyncGenerator].prototype.${method}`, generator));
  }

  next(value) {
    return AsyncGenerator.#request(this, 'next', value);
  }

  return(value) {
    return AsyncGenerator.#request(this, 'return', value);
  }

  throw(error) {
    return AsyncGenerator.#request(this, 'throw', error);
  }
}
Object.setPrototypeOf(AsyncGenerator.prototype, asyncIteratorPrototype);
Object.defineProperty(AsyncGenerator.prototype, Symbol.toStringTag, { value: 'AsyncGenerator', configurable: true });

// Each async generator function has a prototype of its own for its generators. Here they share one.
class OwnGenerator extends AsyncGenerator {}
delete OwnGenerator.prototype.constructor;

const functionPrototype = Object.create(Function.prototype, {
  prototype: { value: AsyncGenerator.prototype, configurable: true },
  [Symbol.toStringTag]: { value: 'AsyncGeneratorFunction', configurable: true },
});
binding.addFunctionConstructor(functionPrototype, 'AsyncGeneratorFunction', 'async function*');
Object.defineProperty(AsyncGenerator.prototype, 'constructor', { value: functionPrototype, writable: false });

module.exports = {
  createAsyncGenerator: (body) => new OwnGenerator(body),
  iterate: (iterable, subject) => new Iteration(getAsyncIterator(iterable, subject)),
  yieldValue,
  yieldAll,
  functionPrototype,
  generatorPrototype: OwnGenerator.prototype,
};
