'use strict';

// stream.finished: calls back once, when a stream has ended, failed or been closed early.

const { abortError, invalidArgType } = require('node/errors');
const { validateAbortSignal, validateFunction, validateObject } = require('node/validate');
const errors = require('node/stream/errors');
const { onAbort } = require('node/stream/lifecycle');
const status = require('node/stream/status');
const nextTick = require('node/ticks')('a stream');

// Whether a side is through with its data, even if it has not said so yet. Null if the stream cannot tell.
function hasReadAll(stream) {
  const side = stream._readableState;
  if (!side || !status.hasReadableSide(stream)) return null;
  return !side.errored && (side.endEmitted || (side.ended && side.length === 0));
}

function hasWrittenAll(stream) {
  if (!status.hasWritableSide(stream)) return null;
  const side = stream._writableState;
  if (stream.writableFinished || !side) return stream.writableFinished ?? null;
  return !side.errored && side.ended && side.length === 0;
}

class Watch {
  constructor(stream, options, callback) {
    this.stream = stream;
    this.callback = callback;
    this.removers = [];
    this.wantsEnd = options.readable ?? status.hasReadableSide(stream);
    this.wantsFinish = options.writable ?? status.hasWritableSide(stream);
    this.ended = Boolean(hasReadAll(stream));
    this.finished = Boolean(hasWrittenAll(stream));
    const side = stream._writableState ?? stream._readableState;
    const closesItself = side ? side.autoDestroy && side.emitClose && !side.closed : stream.closed === false;
    const watchesAll =
      this.wantsEnd === status.hasReadableSide(stream) && this.wantsFinish === status.hasWritableSide(stream);
    // A stream that will emit 'close' is not reported until it has.
    this.waitsForClose = closesItself && watchesAll;
  }

  listen(event, listener) {
    this.stream.on(event, listener);
    this.removers.push(() => this.stream.removeListener(event, listener));
  }

  report(...error) {
    const { callback } = this;
    this.callback = null;
    this.stopSignal?.();
    callback?.apply(this.stream, error);
  }

  stop() {
    this.callback = null;
    this.stopSignal?.();
    for (const remove of this.removers) remove();
  }

  // One side is through. `other` describes the other side.
  sideDone(other) {
    if (this.stream.destroyed) this.waitsForClose = false;
    if (this.waitsForClose && (!other.isOpen || other.isWanted)) return;
    if (!other.isWanted || other.isDone) this.report();
  }

  onEnd() {
    this.ended = true;
    this.sideDone({ isOpen: this.stream.writable, isWanted: this.wantsFinish, isDone: this.finished });
  }

  onFinish() {
    this.finished = true;
    this.sideDone({ isOpen: this.stream.readable, isWanted: this.wantsEnd, isDone: this.ended });
  }

  onClose() {
    const { stream } = this;
    const unread = this.wantsEnd && !this.ended && status.hasReadableSide(stream) && !hasReadAll(stream);
    const unwritten = this.wantsFinish && !this.finished && !hasWrittenAll(stream);
    if (stream.errored) this.report(stream.errored);
    else if (unread || unwritten) this.report(errors.prematureClose());
    else this.report();
  }

  isOverAlready() {
    const { stream } = this;
    if (stream.closed) return true;
    if (stream._writableState?.errorEmitted || stream._readableState?.errorEmitted) return !this.waitsForClose;
    if (!this.wantsEnd && (!this.waitsForClose || status.isReadable(stream))) {
      const isIdle = !stream._writableState?.pendingCallbacks;
      if (isIdle && (this.finished || status.isWritable(stream) === false)) return true;
    }
    if (this.wantsFinish || (this.waitsForClose && !status.isWritable(stream))) return false;
    return this.ended || status.isReadable(stream) === false;
  }
}

module.exports = function finished(stream, ...rest) {
  const [options, callback] = rest.length === 1 ? [{}, rest[0]] : rest;
  const settings = options ?? {};
  validateObject(settings, 'options');
  validateFunction(callback, 'callback');
  validateAbortSignal(settings.signal, 'options.signal');
  if (!status.isStream(stream)) throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);

  const watch = new Watch(stream, settings, callback);
  watch.listen('end', () => watch.onEnd());
  watch.listen('finish', () => watch.onFinish());
  if (settings.error !== false) watch.listen('error', (error) => watch.report(error));
  watch.listen('close', () => watch.onClose());
  if (watch.isOverAlready()) nextTick(() => watch.onClose());

  const { signal } = settings;
  if (signal && !stream.closed) {
    const abort = () => {
      watch.report(abortError(signal.reason));
      watch.stop();
    };
    if (signal.aborted) nextTick(abort);
    else watch.stopSignal = onAbort(signal, abort);
  }
  return () => watch.stop();
};
