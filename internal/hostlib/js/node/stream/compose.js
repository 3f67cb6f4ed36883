'use strict';

// Duplex streams made of other things: Duplex.from, stream.compose and stream.duplexPair.

const { invalidArgType, invalidArgValue, invalidReturnValue, missingArgs } = require('node/errors');
const Duplex = require('node/stream/duplex');
const finished = require('node/stream/finished');
const { streamOf } = require('node/stream/iterate');
const { abandon } = require('node/stream/lifecycle');
const { pipeline } = require('node/stream/pipeline');
const { hasReadableSide, hasWritableSide, isIterable, isStream } = require('node/stream/status');
const { PassThrough } = require('node/stream/transform');
const nextTick = require('node/ticks')('a stream');

// One stream that writes to `writable` and reads from `readable`. Either may be absent.
function join(writable, readable) {
  const duplex = new Duplex({
    writable: Boolean(writable),
    readable: Boolean(readable),
    writableObjectMode: writable?.writableObjectMode,
    readableObjectMode: readable?.readableObjectMode,
    write: (chunk, encoding, callback) => writable.write(chunk, encoding, callback),
    final: (callback) => writable.end(callback),
    read: () => readable.resume(),
    destroy(error, callback) {
      for (const part of [writable, readable]) if (part) abandon(part, error);
      callback(error);
    },
  });
  const onFinished = (error) => error && duplex.destroy(error);
  if (writable) finished(writable, { readable: false }, onFinished);
  if (readable) {
    finished(readable, { writable: false }, onFinished);
    readable.pause();
    readable.on('data', (chunk) => duplex.push(chunk) || readable.pause());
    readable.on('end', () => duplex.push(null));
  }
  return duplex;
}

async function* resultOf(promise) {
  const value = await promise;
  if (value != null) yield value;
}

function duplexOfFunction(body, name) {
  const input = new PassThrough({ objectMode: true });
  const controller = new AbortController();
  input.on('close', () => controller.abort());
  const result = body(input, { signal: controller.signal });
  if (isIterable(result)) return join(input, streamOf(Duplex, result, { writable: false }));
  if (typeof result?.then !== 'function')
    throw invalidReturnValue('Iterable, AsyncIterable or AsyncFunction', name, result);
  const duplex = join(input);
  const settled = Promise.resolve(result).then(
    (value) => value == null || duplex.destroy(invalidReturnValue('nully', 'body', value)),
    (error) => duplex.destroy(error),
  );
  duplex._final = (callback) => {
    input.end();
    settled.then(() => nextTick(callback));
  };
  return duplex;
}

function duplexOf(body, name) {
  if (hasReadableSide(body) && hasWritableSide(body)) return body;
  if (isStream(body)) return hasReadableSide(body) ? join(null, body) : join(body);
  if (typeof body === 'function') return duplexOfFunction(body, name);
  if (isIterable(body)) return streamOf(Duplex, body, { writable: false });
  if (typeof body?.then === 'function') return streamOf(Duplex, resultOf(body), { writable: false });
  if (body?.readable || body?.writable) {
    return join(body.writable && duplexOf(body.writable, name), body.readable && duplexOf(body.readable, name));
  }
  throw invalidArgType(name, ['Stream', 'Iterable', 'AsyncIterable', 'Function', 'Promise'], body);
}

function compose(...parts) {
  if (parts.length === 0) throw missingArgs('streams');
  if (parts.length === 1) return duplexOf(parts[0], 'streams[0]');
  const streams = parts.map((part, index) => (isStream(part) ? part : duplexOf(part, `streams[${index}]`)));
  streams.forEach((stream, index) => {
    const lacks = (index < parts.length - 1 && !hasReadableSide(stream) && 'readable') || (index > 0 && !stream.writable && 'writable');
    if (lacks) throw invalidArgValue(`streams[${index}]`, parts[index], `must be ${lacks}`);
  });
  const [first, last] = [streams[0], streams[streams.length - 1]];
  const duplex = join(hasWritableSide(first) ? first : null, hasReadableSide(last) ? last : null);
  // It has finished only once all that was written has come through the last stream.
  let onThrough;
  duplex._final = (callback) => {
    onThrough = callback;
    first.end();
  };
  finished(last, () => onThrough?.());
  pipeline(streams, (error) => {
    if (error || !(duplex.readable || duplex.writable)) duplex.destroy(error);
  });
  return duplex;
}

function duplexPair(options) {
  const heldCallbacks = [null, null];
  const ends = [0, 1].map((own) => {
    const end = new Duplex(options);
    const other = 1 - own;
    end._read = () => heldCallbacks.splice(own, 1, null)[0]?.();
    end._write = (chunk, _encoding, callback) => {
      heldCallbacks[other] = callback;
      ends[other].push(chunk);
    };
    end._final = (callback) => ends[other].on('end', callback).push(null);
    return end;
  });
  return ends;
}

module.exports = { duplexOf, compose, duplexPair };
