'use strict';

const watch = require('node/stream/finished');
const { isIterable, isStream } = require('node/stream/status');

function pipeline(...parts) {
  return new Promise((resolve, reject) => {
    const last = parts[parts.length - 1];
    const hasOptions = last !== null && typeof last === 'object' && !isStream(last) && !isIterable(last);
    const options = hasOptions ? parts.pop() : undefined;
    require('node/stream/pipeline').run(parts, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

function finished(stream, options) {
  return new Promise((resolve, reject) => {
    const stop = watch(stream, options, (error) => {
      if (options?.cleanup) stop();
      if (error) reject(error);
      else resolve();
    });
  });
}

// What `await using` does to a stream.
function dispose(stream, reason) {
  stream.destroy(reason);
  return new Promise((resolve, reject) => {
    watch(stream, (error) => (error && error !== reason ? reject(error) : resolve(null)));
  });
}

module.exports = Object.defineProperty({ finished, pipeline }, 'dispose', { value: dispose });
