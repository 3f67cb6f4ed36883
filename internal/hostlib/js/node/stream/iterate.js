'use strict';

// From a readable stream to an async iterator, and back.

const { Buffer } = require('node/buffer');
const { invalidArgType } = require('node/errors');
const errors = require('node/stream/errors');
const finished = require('node/stream/finished');
const { abandon } = require('node/stream/lifecycle');
const nextTick = require('node/ticks')('a stream');

async function* chunksOf(stream, options) {
  let wake = () => {};
  let outcome;
  const onReadable = () => wake();
  stream.on('readable', onReadable);
  const stopWatching = finished(stream, { writable: false }, (error) => {
    outcome = { error };
    wake();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome?.error) throw outcome.error;
      else if (outcome) return;
      else await new Promise((resolve) => (wake = resolve));
    }
  } catch (error) {
    outcome = { error };
    throw error;
  } finally {
    const wantsDestroy = outcome?.error || options?.destroyOnReturn !== false;
    if (wantsDestroy && (!outcome || stream._readableState.autoDestroy)) {
      abandon(stream, null);
    } else {
      stream.off('readable', onReadable);
      stopWatching();
    }
  }
}

async function closeIterator(iterator, error) {
  if (error != null && typeof iterator.throw === 'function') {
    const step = await iterator.throw(error);
    await step.value;
    if (step.done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

// Readable.from. It waits only for what is a promise, so a plain array flows without a microtask.
function streamOf(Class, iterable, options) {
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    const read = function () {
      this.push(iterable);
      this.push(null);
    };
    return new Class({ objectMode: true, ...options, read });
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw invalidArgType('iterable', ['Iterable'], iterable);
  const iterator = isAsync ? iterable[Symbol.asyncIterator]() : iterable[Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  async function pull() {
    isPulling = true;
    try {
      for (let hasRoom = true; hasRoom; ) {
        const step = isAsync ? await iterator.next() : iterator.next();
        if (step.done) {
          stream.push(null);
          return;
        }
        const value = typeof step.value?.then === 'function' ? await step.value : step.value;
        if (value === null) throw errors.nullValue();
        hasRoom = stream.push(value);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  stream._read = () => {
    if (!isPulling) pull();
  };
  stream._destroy = (error, callback) => {
    closeIterator(iterator, error).then(
      () => nextTick(callback, error),
      (thrown) => nextTick(callback, thrown || error),
    );
  };
  return stream;
}

module.exports = { chunksOf, streamOf };
