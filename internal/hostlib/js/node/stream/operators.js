'use strict';

// readable.map, filter, toArray and the rest. Each takes the stream first.

const { abortError, codedError, outOfRange } = require('node/errors');
const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require('node/validate');

const SKIPPED = Symbol('skipped');

function validated(options) {
  if (options != null) validateObject(options, 'options');
  validateAbortSignal(options?.signal ?? undefined, 'options.signal');
  return options;
}

function checkSignal(options) {
  if (options?.signal?.aborted) throw abortError(options.signal.reason);
}

// Keeps up to `concurrency` calls going, and yields their results in the order of the source.
// Up to `highWaterMark` more results may wait behind a slow one.
async function* mapped(source, fn, options) {
  const concurrency = Math.floor(options?.concurrency ?? 1);
  const mostResults = concurrency + (options?.highWaterMark ?? concurrency - 1);
  const context = { signal: options?.signal ?? new AbortController().signal };
  const results = [];
  let running = 0;
  let isOver = false;
  let changed = Promise.withResolvers();
  const change = () => {
    changed.resolve();
    changed = Promise.withResolvers();
  };
  // A failure is thrown when its turn comes.
  const add = (result) => {
    const settled = () => {
      running--;
      change();
    };
    running++;
    results.push(result);
    result.then(settled, settled);
    change();
  };
  async function feed() {
    try {
      for await (const chunk of source) {
        if (isOver) return;
        checkSignal(options);
        add(Promise.resolve(fn(chunk, context)));
        while (!isOver && (running >= concurrency || results.length >= mostResults)) await changed.promise;
      }
    } catch (error) {
      add(Promise.reject(error));
    }
    isOver = true;
    change();
  }
  feed();
  try {
    while (results.length > 0 || !isOver) {
      if (results.length === 0) {
        await changed.promise;
        continue;
      }
      const value = await results[0];
      checkSignal(options);
      if (value !== SKIPPED) yield value;
      results.shift();
      change();
    }
  } finally {
    isOver = true;
    change();
  }
}

function map(source, fn, options) {
  validateFunction(fn, 'fn');
  validated(options);
  validateInteger(Math.floor(options?.concurrency ?? 1), 'options.concurrency', 1);
  return mapped(source, fn, options);
}

function filter(source, fn, options) {
  validateFunction(fn, 'fn');
  return map(source, async (chunk, context) => ((await fn(chunk, context)) ? chunk : SKIPPED), options);
}

async function* flattened(groups) {
  for await (const group of groups) yield* group;
}

async function* sliced(source, start, end, options) {
  let index = 0;
  checkSignal(options);
  for await (const chunk of source) {
    checkSignal(options);
    if (index >= start && index < end) yield chunk;
    if (++index >= end) return;
  }
}

function toCount(value) {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange('number', '>= 0', count);
  return count;
}

async function first(chunks) {
  for await (const chunk of chunks) return { chunk };
  return undefined;
}

async function reduce(source, reducer, ...rest) {
  validateFunction(reducer, 'reducer');
  validated(rest[1]);
  let [total] = rest;
  let hasTotal = rest.length > 0;
  for await (const chunk of source) {
    checkSignal(rest[1]);
    total = hasTotal ? await reducer(total, chunk, { signal: rest[1]?.signal }) : chunk;
    hasTotal = true;
  }
  if (!hasTotal) throw codedError(TypeError, 'ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
  return total;
}

module.exports = {
  map,
  filter,
  reduce,
  flatMap: (source, fn, options) => flattened(map(source, fn, options)),
  drop: (source, count, options) => sliced(source, toCount(count), Infinity, validated(options)),
  take: (source, count, options) => sliced(source, 0, toCount(count), validated(options)),
  some: async (source, fn, options) => (await first(filter(source, fn, options))) !== undefined,
  find: async (source, fn, options) => (await first(filter(source, fn, options)))?.chunk,
  async every(source, fn, options) {
    validateFunction(fn, 'fn');
    return (await first(filter(source, async (...args) => !(await fn(...args)), options))) === undefined;
  },
  async forEach(source, fn, options) {
    validateFunction(fn, 'fn');
    await first(map(source, async (...args) => Promise.resolve(fn(...args)).then(() => SKIPPED), options));
  },
  async toArray(source, options) {
    validated(options);
    const chunks = [];
    for await (const chunk of source) {
      checkSignal(options);
      chunks.push(chunk);
    }
    return chunks;
  },
};
