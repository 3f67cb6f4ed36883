'use strict';

// The state machine of a readable stream: its buffer, when it asks for more, and when it emits.

const { Buffer } = require('node/buffer');
const errors = require('node/stream/errors');
const { fail } = require('node/stream/lifecycle');
const Queue = require('node/stream/queue');
const { Side, viewAsBuffer, invalidChunk } = require('node/stream/side');
const nextTick = require('node/ticks')('a stream');

class ReadSide extends Side {
  #stream;

  constructor(stream, options, prefix) {
    super(options, prefix);
    this.#stream = stream;
    this.buffer = new Queue();
    this.pipes = [];
    // The destinations whose 'drain' the stream is waiting for.
    this.blockedBy = new Set();
    this.flowing = null;
    this.paused = false;
    this.reading = false;
    this.dataEmitted = false;
    this.endEmitted = false;
    this.needReadable = false;
    this.readableListening = false;
    this.emittedReadable = false;
    this.resumeScheduled = false;
    this.readingMore = false;
    this.decoder = null;
    this.encoding = null;
    if (options.encoding) this.setEncoding(options.encoding);
  }

  get awaitDrainWriters() {
    return this.pipes.length > 1 ? this.blockedBy : ([...this.blockedBy][0] ?? null);
  }

  setEncoding(encoding) {
    this.decoder = new (require('node/string-decoder').StringDecoder)(encoding);
    this.encoding = this.decoder.encoding;
    const text = this.buffer
      .takeAll()
      .map((chunk) => this.decoder.write(chunk))
      .join('');
    if (text !== '') this.buffer.push(text);
    this.length = text.length;
  }

  hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  // push() and unshift(). Returns whether more is welcome.
  accept(given, encoding, atFront) {
    if (given === null) {
      this.reading = false;
      this.endInput();
      return false;
    }
    let chunk = given;
    if (!this.objectMode && chunk !== undefined) {
      if (typeof chunk !== 'string' && !ArrayBuffer.isView(chunk)) return this.refuse(invalidChunk(chunk));
      chunk = this.toStoredForm(chunk, encoding || this.defaultEncoding, atFront);
    } else if (this.objectMode && this.decoder && !encoding && !atFront) {
      chunk = this.decoder.write(chunk);
    }
    const isEmpty = !this.objectMode && !chunk?.length;
    if (atFront && isEmpty) return this.hasRoom();
    if (!isEmpty) {
      if (atFront && this.endEmitted) return this.refuse(errors.unshiftAfterEnd());
      if (!atFront && this.ended) return this.refuse(errors.pushAfterEnd());
      if (this.destroyed || this.errored) return false;
    }
    if (!atFront) this.reading = false;
    if (!isEmpty) this.deliver(chunk, atFront);
    this.scheduleFill();
    return this.hasRoom();
  }

  refuse(error) {
    fail(this.#stream, error);
    return false;
  }

  toStoredForm(chunk, encoding, atFront) {
    if (typeof chunk === 'string' && encoding === this.encoding) return chunk;
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk, encoding) : viewAsBuffer(chunk);
    if (this.decoder === null) return bytes;
    return atFront ? bytes.toString(this.encoding) : this.decoder.write(bytes);
  }

  deliver(chunk, atFront) {
    if (this.flowing && this.length === 0 && !this.sync && this.#stream.listenerCount('data') > 0) {
      this.blockedBy.clear();
      this.emitData(chunk);
      return;
    }
    this.length += this.sizeOf(chunk);
    if (atFront) this.buffer.unshift(chunk);
    else this.buffer.push(chunk);
    if (this.needReadable) this.scheduleReadable();
  }

  emitData(chunk) {
    this.dataEmitted = true;
    this.#stream.emit('data', chunk);
  }

  endInput() {
    if (this.ended) return;
    const rest = this.decoder?.end();
    if (rest) {
      this.buffer.push(rest);
      this.length += this.sizeOf(rest);
    }
    this.ended = true;
    if (this.sync) {
      this.scheduleReadable();
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      this.emitReadable();
    }
  }

  scheduleReadable() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(() => this.emitReadable());
  }

  emitReadable() {
    if (!this.destroyed && !this.errored && (this.length > 0 || this.ended)) {
      this.#stream.emit('readable');
      this.emittedReadable = false;
    }
    this.needReadable ||= !this.flowing && !this.ended && this.length <= this.highWaterMark;
    this.flow();
  }

  // Tops the buffer up on the next tick.
  scheduleFill() {
    if (this.readingMore || this.reading || !this.constructed) return;
    this.readingMore = true;
    nextTick(() => {
      while (
        !this.ended &&
        !this.reading &&
        (this.length < this.highWaterMark || (this.flowing && this.length === 0))
      ) {
        const before = this.length;
        this.#stream.read(0);
        if (this.length === before) break;
      }
      this.readingMore = false;
    });
  }

  flow() {
    while (this.flowing && this.#stream.read() !== null);
  }

  scheduleResume() {
    if (this.resumeScheduled) return;
    this.resumeScheduled = true;
    nextTick(() => {
      if (!this.reading) this.#stream.read(0);
      this.resumeScheduled = false;
      this.#stream.emit('resume');
      this.flow();
      if (this.flowing && !this.reading) this.#stream.read(0);
    });
  }

  // How much a read can take now. `wanted` is NaN for "whatever there is".
  available(wanted) {
    if (wanted <= 0 || (this.length === 0 && this.ended)) return 0;
    if (this.objectMode) return 1;
    if (Number.isNaN(wanted)) return this.flowing && this.length > 0 ? this.buffer.first.length : this.length;
    if (wanted <= this.length) return wanted;
    return this.ended ? this.length : 0;
  }

  take(size) {
    if (this.length === 0) return null;
    this.length -= size;
    if (this.objectMode || this.buffer.first.length === size) return this.buffer.shift();
    const parts = [];
    for (let missing = size; missing > 0; missing -= parts[parts.length - 1].length) {
      const first = this.buffer.shift();
      if (first.length > missing) this.buffer.unshift(first.slice(missing));
      parts.push(first.slice(0, missing));
    }
    return this.decoder ? parts.join('') : Buffer.concat(parts);
  }

  askSource() {
    this.reading = true;
    this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      fail(this.#stream, error);
    }
    this.sync = false;
  }

  read(wanted) {
    if (wanted > 2 ** 30) throw require('node/errors').outOfRange('size', '<= 1GiB', wanted);
    if (wanted > this.highWaterMark) this.highWaterMark = 2 ** (32 - Math.clz32(wanted - 1));
    if (wanted !== 0) this.emittedReadable = false;
    const isFull = this.length > 0 && this.length >= this.highWaterMark;
    if (wanted === 0 && this.needReadable && (isFull || this.ended)) {
      if (this.length === 0) this.scheduleEnd();
      else this.scheduleReadable();
      return null;
    }
    let size = this.available(wanted);
    if (size === 0 && this.ended) {
      if (this.length === 0) this.scheduleEnd();
      return null;
    }

    const wantsMore = this.needReadable || this.length === 0 || this.length - size < this.highWaterMark;
    if (wantsMore && this.constructed && !this.ended && !this.reading && !this.destroyed && !this.errored) {
      this.askSource();
      if (!this.reading) size = this.available(wanted);
    }

    const chunk = size > 0 ? this.take(size) : null;
    if (chunk !== null) this.blockedBy.clear();
    else this.needReadable ||= this.length <= this.highWaterMark;
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (wanted !== (chunk === null ? 0 : size)) this.scheduleEnd();
    }
    if (chunk !== null && !this.errorEmitted && !this.closeEmitted) this.emitData(chunk);
    return chunk;
  }

  scheduleEnd() {
    if (!this.endEmitted) nextTick(() => this.emitEnd());
  }

  emitEnd() {
    if (this.errored || this.closeEmitted || this.endEmitted || this.length > 0) return;
    const stream = this.#stream;
    this.endEmitted = true;
    stream.emit('end');
    const other = stream._writableState;
    if (stream.writable && stream.allowHalfOpen === false) {
      nextTick(() => stream.writable && !other.ended && stream.end());
    } else if (this.autoDestroy && (!other || (other.autoDestroy && (other.finished || other.writable === false)))) {
      stream.destroy();
    }
  }
}

module.exports = ReadSide;
