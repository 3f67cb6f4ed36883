'use strict';

// The class Promise. States, reactions and jobs are the event loop's, behind the natives.

class Promise {
  constructor(executor) {
    if (typeof executor !== 'function') throw typeErrors().notAFunction(executor, 'Promise resolver ');
    return binding.newPromise(new.target.prototype, executor);
  }

  then(onFulfilled, onRejected) {
    return then('then', this, onFulfilled, onRejected);
  }

  catch(onRejected) {
    return invokeThen('catch', this, undefined, onRejected);
  }

  finally(onFinally) {
    if (typeof onFinally !== 'function') return invokeThen('finally', this, onFinally, onFinally);
    const Species = speciesOf(this);
    const after = (passOn) => invokeThen('finally', resolveAs(Species, onFinally()), passOn);
    return invokeThen(
      'finally',
      this,
      (value) => after(() => value),
      (reason) =>
        after(() => {
          throw reason;
        }),
    );
  }

  static all(iterable) {
    return require('core/combinators').all(this, iterable);
  }

  static allSettled(iterable) {
    return require('core/combinators').allSettled(this, iterable);
  }

  static any(iterable) {
    return require('core/combinators').any(this, iterable);
  }

  static race(iterable) {
    return require('core/combinators').race(this, iterable);
  }

  static resolve(value) {
    return resolveAs(this, value);
  }

  static reject(reason) {
    const { promise, reject } = newCapability(this);
    reject(reason);
    return promise;
  }

  static withResolvers() {
    return newCapability(this);
  }

  static try(callback, ...args) {
    const { promise, resolve, reject } = newCapability(this);
    try {
      resolve(callback(...args));
    } catch (error) {
      reject(error);
    }
    return promise;
  }

  static get [Symbol.species]() {
    return this;
  }
}

Object.defineProperty(Promise.prototype, Symbol.toStringTag, { value: 'Promise', configurable: true });

const builtInThen = Promise.prototype.then;

function typeErrors() {
  return require('core/type-errors');
}

function speciesOf(promise) {
  const { constructor } = promise;
  if (constructor === Promise || constructor === undefined) return Promise;
  if (Object(constructor) !== constructor) throw new TypeError('The .constructor property is not an object');
  return constructor[Symbol.species] ?? Promise;
}

function newCapability(Class) {
  if (typeof Class !== 'function') throw new TypeError('PromiseResolve called on non-object');
  const capability = { promise: undefined, resolve: undefined, reject: undefined };
  capability.promise = new Class((resolve, reject) => {
    if (capability.resolve !== undefined || capability.reject !== undefined) {
      throw new TypeError('Promise executor has already been invoked with non-undefined arguments');
    }
    capability.resolve = resolve;
    capability.reject = reject;
  });
  if (typeof capability.resolve !== 'function' || typeof capability.reject !== 'function') {
    throw new TypeError('Promise resolve or reject function is not callable');
  }
  return capability;
}

function resolveAs(Class, value) {
  if (Class === Promise) return binding.promiseResolve(value);
  if (Object(Class) === Class && binding.isPromise(value) && value.constructor === Class) return value;
  const { promise, resolve } = newCapability(Class);
  resolve(value);
  return promise;
}

// Calls promise.then, and has the trace name the API on whose behalf it was called.
function invokeThen(label, promise, onFulfilled, onRejected) {
  const method = promise.then;
  if (method === builtInThen) return then(label, promise, onFulfilled, onRejected);
  return arguments.length > 3 ? method.call(promise, onFulfilled, onRejected) : method.call(promise, onFulfilled);
}

function then(label, promise, onFulfilled, onRejected) {
  if (!binding.isPromise(promise)) throw typeErrors().incompatibleReceiver('Promise.prototype.then', promise);
  const Species = speciesOf(promise);
  if (Species === Promise) return binding.promiseThen(label, promise, onFulfilled, onRejected);

  const { promise: derived, resolve, reject } = newCapability(Species);
  const settleBy = (handler, passOn) => (value) => {
    if (typeof handler !== 'function') return void passOn(value);
    try {
      resolve(handler(value));
    } catch (error) {
      reject(error);
    }
  };
  binding.promiseThen(label, promise, settleBy(onFulfilled, resolve), settleBy(onRejected, reject));
  return derived;
}

module.exports = { Promise, newCapability, invokeThen };
