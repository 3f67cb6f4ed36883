'use strict';

const { invalidArgType, invalidReturnValue, missingArgs } = require('node/errors');
const { deepEqual, looselyEqual } = require('node/util/deep-equal');
const { validateFunction } = require('node/validate');

const inspect = (value) => require('node/inspect')(value);

// `message` is the program's own, and `fallback` stands in for it where comparing the values would not explain the failure.
function fail(operator, actual, expected, message, fallback) {
  if (message instanceof Error) throw message;
  const AssertionError = require('node/assert/error');
  throw new AssertionError({
    operator,
    actual,
    expected,
    message: message ?? fallback,
    generatedMessage: message == null,
  });
}

function comparing(operator, holds) {
  return (...args) => {
    if (args.length < 2) throw missingArgs('actual', 'expected');
    const [actual, expected, message] = args;
    if (!holds(actual, expected)) fail(operator, actual, expected, message);
  };
}

function ok(...args) {
  const fallback =
    args.length === 0 ? 'No value argument passed to `assert.ok()`' : 'The expression evaluated to a falsy value';
  if (!args[0]) fail('==', args[0], true, args[1], fallback);
}

function matching(operator, shouldMatch, complaint) {
  return (text, pattern, message) => {
    if (!(pattern instanceof RegExp)) throw invalidArgType('regexp', 'RegExp', pattern);
    if (typeof text === 'string' && pattern.test(text) === shouldMatch) return;
    fail(
      operator,
      text,
      pattern,
      message,
      `The input ${complaint} the regular expression ${pattern}. Input:\n\n${inspect(text)}\n`,
    );
  };
}

// Why a thrown value is not what was expected, or undefined if it is.
function mismatchOf(error, expected) {
  if (expected instanceof RegExp) {
    const complaint = `The input did not match the regular expression ${expected}. Input:\n\n${inspect(String(error))}\n`;
    return expected.test(String(error)) ? undefined : complaint;
  }
  if (typeof expected === 'function') {
    if (expected.prototype !== undefined && error instanceof expected) return undefined;
    if (expected === Error || expected.prototype instanceof Error) {
      const received =
        error instanceof Error
          ? `"${error.constructor.name}"\n\nError message:\n\n${error.message}`
          : `"${inspect(error)}"`;
      return `The error is expected to be an instance of "${expected.name}". Received ${received}`;
    }
    const verdict = expected.call({}, error);
    return verdict === true
      ? undefined
      : `The validation function is expected to return "true". Received ${inspect(verdict)}`;
  }
  const differs = (key) => {
    if (typeof error?.[key] === 'string' && expected[key] instanceof RegExp) return !expected[key].test(error[key]);
    return !deepEqual(error?.[key], expected[key]);
  };
  const key = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])].find(differs);
  return key === undefined
    ? undefined
    : `The error's ${key} is ${inspect(error?.[key])}, not ${inspect(expected[key])}`;
}

// An outcome is { error } if the function threw or the promise was rejected, and otherwise null.
function outcomeOf(fn) {
  validateFunction(fn, 'fn');
  try {
    fn();
  } catch (error) {
    return { error };
  }
  return null;
}

async function settlementOf(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (typeof promise?.then !== 'function') {
    if (typeof source === 'function') throw invalidReturnValue('instance of Promise', 'promiseFn', promise);
    throw invalidArgType('promiseFn', ['function', 'Promise'], source);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
  return null;
}

const withMessageLast = (args) => (typeof args[0] === 'string' ? [undefined, args[0]] : args);

function expectFailure(operator, noun, outcome, args) {
  const [expected, message] = withMessageLast(args);
  if (outcome === null) {
    const name = expected?.name ? ` (${expected.name})` : '';
    fail(operator, undefined, expected, `Missing expected ${noun}${name}${message ? `: ${message}` : '.'}`);
  }
  const mismatch = expected == null ? undefined : mismatchOf(outcome.error, expected);
  if (mismatch !== undefined) fail(operator, outcome.error, expected, message, mismatch);
}

function expectSuccess(operator, noun, outcome, args) {
  const [expected, message] = withMessageLast(args);
  if (outcome === null) return;
  if (expected != null && mismatchOf(outcome.error, expected) !== undefined) throw outcome.error;
  const complaint = `Got unwanted ${noun}${message ? `: ${message}` : '.'}\nActual message: "${outcome.error?.message}"`;
  fail(operator, outcome.error, expected, complaint);
}

const LOOSE = { strict: false };

const methods = {
  ...require('node/lacking').lacking('assert', 'Assert CallTracker'),
  ok,
  fail: (message) => fail('fail', undefined, undefined, message, 'Failed'),
  equal: comparing('==', looselyEqual),
  notEqual: comparing('!=', (a, b) => !looselyEqual(a, b)),
  strictEqual: comparing('strictEqual', Object.is),
  notStrictEqual: comparing('notStrictEqual', (a, b) => !Object.is(a, b)),
  deepEqual: comparing('deepEqual', (a, b) => deepEqual(a, b, LOOSE)),
  notDeepEqual: comparing('notDeepEqual', (a, b) => !deepEqual(a, b, LOOSE)),
  deepStrictEqual: comparing('deepStrictEqual', deepEqual),
  notDeepStrictEqual: comparing('notDeepStrictEqual', (a, b) => !deepEqual(a, b)),
  partialDeepStrictEqual: comparing('partialDeepStrictEqual', (a, b) => deepEqual(a, b, { partial: true })),
  match: matching('match', true, 'did not match'),
  doesNotMatch: matching('doesNotMatch', false, 'was expected to not match'),
  throws: (fn, ...args) => expectFailure('throws', 'exception', outcomeOf(fn), args),
  doesNotThrow: (fn, ...args) => expectSuccess('doesNotThrow', 'exception', outcomeOf(fn), args),
  rejects: async (source, ...args) => expectFailure('rejects', 'rejection', await settlementOf(source), args),
  doesNotReject: async (source, ...args) =>
    expectSuccess('doesNotReject', 'rejection', await settlementOf(source), args),
  ifError(value) {
    if (value == null) return;
    fail(
      'ifError',
      value,
      null,
      `ifError got unwanted exception: ${typeof value.message === 'string' ? value.message : inspect(value)}`,
    );
  },
};

const strict = Object.assign((...args) => ok(...args), methods, {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
});

module.exports = Object.assign(ok, methods);
for (const flavour of [ok, strict]) {
  flavour.strict = strict;
  require('node/lazy')(flavour, { AssertionError: () => require('node/assert/error') });
}
