'use strict';

// stream.pipeline: joins streams, iterables and generator functions, and destroys them all if one fails.

const { abortError, invalidArgType, invalidReturnValue, missingArgs } = require('node/errors');
const { validateAbortSignal, validateFunction } = require('node/validate');
const errors = require('node/stream/errors');
const finished = require('node/stream/finished');
const { abandon, onAbort } = require('node/stream/lifecycle');
const { hasReadableSide, isIterable, isReadable, isStream } = require('node/stream/status');
const { PassThrough } = require('node/stream/transform');
const nextTick = require('node/ticks')('a stream');

const isPrematureClose = (error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';

// Writes an iterable to a stream, waiting whenever the stream is full.
async function pump(iterable, destination, endsIt, done) {
  let failure;
  let wake = () => {};
  const onProgress = (error) => {
    failure ??= error;
    wake();
  };
  const progress = () =>
    new Promise((resolve, reject) => {
      wake = () => (failure ? reject(failure) : resolve());
      if (failure) wake();
    });
  destination.on('drain', onProgress);
  const stopWatching = finished(destination, { readable: false }, onProgress);
  try {
    if (destination.writableNeedDrain) await progress();
    for await (const chunk of iterable) {
      if (!destination.write(chunk)) await progress();
    }
    if (endsIt) {
      destination.end();
      await progress();
    }
    done();
  } catch (error) {
    done(error);
  } finally {
    stopWatching();
    destination.off('drain', onProgress);
  }
}

class Pipeline {
  constructor(callback, signal) {
    this.callback = callback;
    this.controller = new AbortController();
    this.stopSignal = signal && onAbort(signal, () => this.stop(abortError(signal.reason)));
    this.openTasks = 0;
    this.destroyers = [];
    // The last stream stays the caller's to read, so on success its listeners are taken off.
    this.releases = [];
  }

  // Returns the function to call when one more piece of work is done.
  addTask() {
    this.openTasks++;
    return (error) => this.stop(error, --this.openTasks === 0);
  }

  stop(error, isLast) {
    if (error && (!this.error || isPrematureClose(this.error) || this.error.name === 'AbortError')) this.error = error;
    if (!this.error && !isLast) return;
    while (this.destroyers.length > 0) this.destroyers.shift()(this.error);
    this.stopSignal?.();
    this.controller.abort();
    if (!isLast) return;
    if (!this.error) for (const release of this.releases) release();
    nextTick(this.callback, this.error, this.value);
  }

  destroyOnFailure(stream, sides) {
    let isDone = false;
    stream.on('close', () => (isDone = true));
    this.destroyers.push((error) => {
      if (!isDone) abandon(stream, error || errors.destroyed('pipe'));
      isDone = true;
    });
    return finished(stream, sides, (error) => (isDone = !error));
  }

  keepIfLast(stream, stage, release) {
    if (stage.isLast && isReadable(stream)) this.releases.push(release);
  }

  watch(stream, stage) {
    if (!stage.isFirst && (stream.closed || stream.destroyed)) throw errors.unableToPipe();
    if (stage.ends) {
      this.keepIfLast(
        stream,
        stage,
        this.destroyOnFailure(stream, { readable: !stage.isLast, writable: !stage.isFirst }),
      );
    }
    const onError = (error) => {
      if (error && error.name !== 'AbortError' && !isPrematureClose(error)) this.stop(error);
    };
    stream.on('error', onError);
    this.keepIfLast(stream, stage, () => stream.removeListener('error', onError));
  }

  start(source) {
    if (typeof source !== 'function') {
      return isIterable(source) || hasReadableSide(source) ? source : require('node/stream/duplex').from(source);
    }
    const result = source({ signal: this.controller.signal });
    if (!isIterable(result)) throw invalidReturnValue('Iterable, AsyncIterable or Stream', 'source', result);
    return result;
  }

  throughFunction(input, transform, stage) {
    const result = transform(input, { signal: this.controller.signal });
    if (!stage.isLast) {
      if (!result?.[Symbol.asyncIterator])
        throw invalidReturnValue('AsyncIterable', `transform[${stage.index - 1}]`, result);
      return result;
    }
    const output = new PassThrough({ objectMode: true });
    if (typeof result?.then === 'function') this.settleInto(result, output, stage);
    else if (result?.[Symbol.asyncIterator]) pump(result, output, stage.ends, this.addTask());
    else throw invalidReturnValue('AsyncIterable or Promise', 'destination', result);
    this.releases.push(this.destroyOnFailure(output, { readable: false, writable: true }));
    return output;
  }

  settleInto(promise, output, stage) {
    const done = this.addTask();
    promise.then(
      (value) => {
        this.value = value;
        if (value != null) output.write(value);
        if (stage.ends) output.end();
        nextTick(done);
      },
      (error) => {
        output.destroy(error);
        nextTick(done, error);
      },
    );
  }

  intoStream(input, destination, stage) {
    if (hasReadableSide(input)) this.pipe(input, destination, stage);
    else if (isIterable(input)) pump(input, destination, stage.ends, this.addTask());
    else throw invalidArgType('val', ['Readable', 'Iterable', 'AsyncIterable'], input);
    return destination;
  }

  pipe(source, destination, stage) {
    const sourceDone = this.addTask();
    const destinationDone = this.addTask();
    let hasEnded = false;
    const end = () => {
      hasEnded = true;
      destination.end();
    };
    destination.on('close', () => hasEnded || this.stop(errors.prematureClose()));
    source.pipe(destination, { end: false });
    if (!stage.ends) destinationDone();
    else if (source.readableEnded) nextTick(end);
    else source.once('end', end);
    finished(source, { readable: true, writable: false }, sourceDone);
    this.keepIfLast(destination, stage, finished(destination, { readable: false, writable: true }, destinationDone));
  }
}

function run(given, callback, options) {
  const parts = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (parts.length < 2) throw missingArgs('streams');
  validateAbortSignal(options?.signal, 'options.signal');
  const line = new Pipeline(callback, options?.signal);
  let output;
  parts.forEach((part, index) => {
    const isLast = index === parts.length - 1;
    const stage = { index, isFirst: index === 0, isLast, ends: !isLast || options?.end !== false };
    if (isStream(part)) line.watch(part, stage);
    if (stage.isFirst) output = line.start(part);
    else if (typeof part === 'function') output = line.throughFunction(output, part, stage);
    else if (isStream(part)) output = line.intoStream(output, part, stage);
    else throw invalidArgType(`streams[${index}]`, ['function', 'Stream'], part);
  });
  if (options?.signal?.aborted) nextTick(() => line.stop(abortError(options.signal.reason)));
  return output;
}

function pipeline(...parts) {
  const callback = parts.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  let isCalled = false;
  return run(parts, (error, value) => {
    if (isCalled) return;
    isCalled = true;
    callback(error, value);
  });
}

module.exports = { pipeline, run };
