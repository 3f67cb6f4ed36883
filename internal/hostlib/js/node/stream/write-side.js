'use strict';

// The state machine of a writable stream: one write at a time, the rest queued, then the finish.

const { Buffer } = require('node/buffer');
const { unknownEncoding } = require('node/errors');
const errors = require('node/stream/errors');
const { fail } = require('node/stream/lifecycle');
const Queue = require('node/stream/queue');
const { Side, viewAsBuffer, invalidChunk } = require('node/stream/side');
const nextTick = require('node/ticks')('a stream');

function noCallback() {}

class WriteSide extends Side {
  #stream;

  constructor(stream, options, prefix) {
    super(options, prefix);
    this.#stream = stream;
    this.decodeStrings = options.decodeStrings !== false;
    this.queue = new Queue();
    // The write that the stream is working on: its size and callback.
    this.current = null;
    // Writes that completed at once, and whose callbacks share the coming tick.
    this.completedBatch = null;
    this.endCallbacks = [];
    this.pendingCallbacks = 0;
    this.corked = 0;
    this.needDrain = false;
    this.emptyingQueue = false;
    this.ending = false;
    this.finalCalled = false;
    this.prefinished = false;
    this.finished = false;
  }

  get bufferedRequestCount() {
    return this.queue.length;
  }

  getBuffer() {
    return this.queue.toArray();
  }

  toEntry(chunk, given, callback) {
    if (chunk === null) throw errors.nullValue();
    if (this.objectMode) return { chunk, encoding: given, callback };
    const encoding = given || this.defaultEncoding;
    if (encoding !== 'buffer' && !Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
    if (typeof chunk !== 'string' && !ArrayBuffer.isView(chunk)) throw invalidChunk(chunk);
    if (typeof chunk !== 'string') return { chunk: viewAsBuffer(chunk), encoding: 'buffer', callback };
    return this.decodeStrings
      ? { chunk: Buffer.from(chunk, encoding), encoding: 'buffer', callback }
      : { chunk, encoding, callback };
  }

  // Returns whether more is welcome, or the error for which the write was refused.
  write(chunk, encoding, callback = noCallback) {
    const entry = this.toEntry(chunk, encoding, callback);
    if (this.ending || this.destroyed) {
      const error = this.ending ? errors.writeAfterEnd() : errors.destroyed('write');
      nextTick(callback, error);
      fail(this.#stream, error, true);
      return error;
    }
    this.pendingCallbacks++;
    this.length += this.sizeOf(entry.chunk);
    if (this.current || this.corked || this.errored || !this.constructed) this.queue.push(entry);
    else this.writeOne(entry);
    const hasRoom = this.length < this.highWaterMark || this.length === 0;
    if (!hasRoom) this.needDrain = true;
    return hasRoom && !this.destroyed && !this.errored;
  }

  writeOne({ chunk, encoding, callback }) {
    this.start(this.sizeOf(chunk), callback, (done) => this.#stream._write(chunk, encoding, done));
  }

  start(size, callback, run) {
    this.current = { size, callback };
    this.sync = true;
    if (this.destroyed) this.onWritten(errors.destroyed('write'));
    else run((error) => this.onWritten(error));
    this.sync = false;
  }

  onWritten(error) {
    if (this.current === null) {
      fail(this.#stream, errors.multipleCallback());
      return;
    }
    const { sync } = this;
    const { size, callback } = this.current;
    this.current = null;
    this.length -= size;
    if (error) {
      this.errored ||= error;
      if (this.#stream._readableState) this.#stream._readableState.errored ||= error;
      if (sync) nextTick(() => this.afterFailure(error, callback));
      else this.afterFailure(error, callback);
      return;
    }
    if (this.queue.length > 0) this.emptyQueue();
    if (sync) this.completeOnTick(callback);
    else this.afterSuccess(callback, 1);
  }

  completeOnTick(callback) {
    if (this.completedBatch?.callback === callback) {
      this.completedBatch.count++;
      return;
    }
    const owesDrain = this.needDrain && this.length === 0;
    if (callback === noCallback && !owesDrain && !this.destroyed && !this.objectMode) {
      this.pendingCallbacks--;
      if (this.ending) this.tryToFinish(true);
      return;
    }
    const batch = { callback, count: 1 };
    this.completedBatch = batch;
    nextTick(() => {
      this.completedBatch = null;
      this.afterSuccess(callback, batch.count);
    });
  }

  afterSuccess(callback, count) {
    if (this.needDrain && this.length === 0 && !this.ending && !this.destroyed) {
      this.needDrain = false;
      this.#stream.emit('drain');
    }
    for (let left = count; left > 0; left--) {
      this.pendingCallbacks--;
      callback(null);
    }
    if (this.destroyed) this.rejectQueue();
    if (this.ending) this.tryToFinish(true);
  }

  afterFailure(error, callback) {
    this.pendingCallbacks--;
    callback(error);
    this.rejectQueue();
    fail(this.#stream, error);
  }

  rejectQueue() {
    if (this.current) return;
    for (const { chunk, callback } of this.queue.takeAll()) {
      this.length -= this.sizeOf(chunk);
      callback(this.errored ?? errors.destroyed('write'));
    }
    this.callEndCallbacks(this.errored ?? errors.destroyed('end'));
  }

  callEndCallbacks(error) {
    for (const callback of this.endCallbacks.splice(0)) callback(error);
  }

  emptyQueue() {
    if (this.corked || this.emptyingQueue || this.destroyed || !this.constructed || this.queue.length === 0) return;
    this.emptyingQueue = true;
    if (this.queue.length > 1 && this.#stream._writev) {
      const entries = this.queue.takeAll();
      this.pendingCallbacks -= entries.length - 1;
      const callAll = (error) => {
        for (const { callback } of entries) callback(error);
      };
      const hasCallbacks = entries.some(({ callback }) => callback !== noCallback);
      this.start(this.length, hasCallbacks ? callAll : noCallback, (done) => this.#stream._writev(entries, done));
    } else {
      do this.writeOne(this.queue.shift());
      while (this.queue.length > 0 && !this.current);
    }
    this.emptyingQueue = false;
  }

  // Takes up the work that waited for _construct.
  resume() {
    if (!this.current) this.emptyQueue();
    if (this.ending) this.tryToFinish(false);
  }

  end(refusal, callback) {
    let error = refusal;
    if (!error && !this.errored && !this.ending) {
      this.ending = true;
      this.tryToFinish(true);
      this.ended = true;
    } else if (!error && this.finished) {
      error = errors.alreadyFinished('end');
    } else if (!error && this.destroyed) {
      error = errors.destroyed('end');
    }
    if (typeof callback !== 'function') return;
    if (error || this.errored || this.finished) nextTick(callback, error ?? this.errored);
    else this.endCallbacks.push(callback);
  }

  canFinish() {
    const isBroken = this.destroyed || this.errored || this.errorEmitted || this.closeEmitted;
    const isIdle = this.length === 0 && this.queue.length === 0 && !this.current;
    return this.ending && this.constructed && isIdle && !isBroken && !this.finished;
  }

  tryToFinish(isSync) {
    if (!this.canFinish()) return;
    if (!this.prefinished && !this.finalCalled) {
      this.finalCalled = true;
      if (typeof this.#stream._final === 'function') this.callFinal();
      else this.prefinish();
    }
    if (this.pendingCallbacks > 0) return;
    if (isSync) {
      this.pendingCallbacks++;
      nextTick(() => (this.canFinish() ? this.finish() : this.pendingCallbacks--));
    } else if (this.canFinish()) {
      this.pendingCallbacks++;
      this.finish();
    }
  }

  prefinish() {
    this.prefinished = true;
    this.#stream.emit('prefinish');
  }

  callFinal() {
    const done = (error) => {
      if (this.prefinished) {
        fail(this.#stream, error ?? errors.multipleCallback());
        return;
      }
      this.pendingCallbacks--;
      if (error) {
        this.callEndCallbacks(error);
        fail(this.#stream, error, this.sync);
      } else if (this.canFinish()) {
        this.prefinish();
        this.pendingCallbacks++;
        nextTick(() => this.finish());
      }
    };
    this.sync = true;
    this.pendingCallbacks++;
    try {
      this.#stream._final(done);
    } catch (error) {
      done(error);
    }
    this.sync = false;
  }

  finish() {
    this.pendingCallbacks--;
    this.finished = true;
    this.callEndCallbacks(null);
    this.#stream.emit('finish');
    const other = this.#stream._readableState;
    if (this.autoDestroy && (!other || (other.autoDestroy && (other.endEmitted || other.readable === false)))) {
      this.#stream.destroy();
    }
  }
}

module.exports = WriteSide;
