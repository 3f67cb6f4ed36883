'use strict';
// The end of a scope that has an `await using`; see lowerDisposal in the compiler.

class Disposal {
  // Each resource is esbuild's [isAsync, dispose, value]. One that was null has no dispose, but still costs an await.
  #resources;
  #errors;
  #needsAwait = false;
  #hasAwaited = false;

  constructor(resources, errors) {
    this.#resources = resources;
    this.#errors = errors;
  }

  /** Disposes until there is something in `pending` to await, or else throws what went wrong. */
  advance() {
    this.pending = undefined;
    while (this.#resources.length > 0) {
      const [isAsync] = this.#resources.at(-1);
      if (!isAsync && this.#owesAwait()) return true;
      if (this.#dispose(...this.#resources.pop())) return true;
    }
    if (this.#owesAwait()) return true;
    throwAll(this.#errors);
    return false;
  }

  /** Takes a resource that the head of a `for` loop declares, and gives it back; see lowerUsingInFor. */
  add(value) {
    if (value == null) return value;
    const dispose = value[Symbol.dispose];
    if (typeof dispose !== 'function') throw new TypeError('Symbol(Symbol.dispose) is not a function');
    this.#resources.push([false, dispose, value]);
    return value;
  }

  startRound() {
    this.#resources.push(...this.#resources);
  }

  endRound() {
    new Disposal(this.#resources.splice(this.#resources.length / 2), []).advance();
  }

  fail(error) {
    this.#errors.push(error);
  }

  #owesAwait() {
    const owes = this.#needsAwait && !this.#hasAwaited;
    this.#needsAwait = false;
    return owes;
  }

  #dispose(isAsync, dispose, value) {
    if (dispose === undefined) {
      this.#needsAwait = true;
      return false;
    }
    try {
      const result = dispose.call(value);
      if (!isAsync) return false;
      this.pending = result;
      this.#hasAwaited = true;
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }
}

function throwAll(errors) {
  if (errors.length === 0) return;
  throw errors.reduce((earlier, error) => new SuppressedError(error, earlier, 'An error was suppressed during disposal'));
}

function start(resources, error, hasError) {
  return new Disposal(resources, hasError ? [error] : []);
}

module.exports = { start, throwAll };
