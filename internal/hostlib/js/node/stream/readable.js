'use strict';

const { abortError } = require('node/errors');
const inherits = require('node/inherits');
const Stream = require('node/stream/base');
const errors = require('node/stream/errors');
const { lifeMethods, begin, fail } = require('node/stream/lifecycle');
const ReadSide = require('node/stream/read-side');
const { adoptMethods, exposeSide, lifeProperties } = require('node/stream/side');
const nextTick = require('node/ticks')('a stream');

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  const settings = options ?? {};
  const side = new ReadSide(this, settings);
  this._readableState = side;
  adoptMethods(this, settings, ['read', 'destroy', 'construct']);
  Stream.call(this, options);
  begin(this, settings, () => side.needReadable && side.scheduleFill());
}
inherits(Readable, Stream);

// A 'readable' listener takes the stream out of flowing mode.
function startReadableListening(stream, side) {
  side.readableListening = true;
  side.needReadable = true;
  side.flowing = false;
  side.emittedReadable = false;
  if (side.length > 0) side.scheduleReadable();
  else if (!side.reading) nextTick(() => stream.read(0));
}

function reviewListeners(stream) {
  const side = stream._readableState;
  side.readableListening = stream.listenerCount('readable') > 0;
  if (side.resumeScheduled && !side.paused) side.flowing = true;
  else if (stream.listenerCount('data') > 0) stream.resume();
  else if (!side.readableListening) side.flowing = null;
}

function on(event, listener) {
  Stream.prototype.on.call(this, event, listener);
  const side = this._readableState;
  if (event === 'data') {
    side.readableListening ||= this.listenerCount('readable') > 0;
    if (side.flowing !== false) this.resume();
  } else if (event === 'readable' && !side.endEmitted && !side.readableListening) {
    startReadableListening(this, side);
  }
  return this;
}

function removeListener(event, listener) {
  Stream.prototype.removeListener.call(this, event, listener);
  if (event === 'readable') nextTick(reviewListeners, this);
  return this;
}

Object.assign(Readable.prototype, lifeMethods, {
  on,
  addListener: on,
  removeListener,
  off: removeListener,
  removeAllListeners(...event) {
    Stream.prototype.removeAllListeners.apply(this, event);
    if (event[0] === 'readable' || event[0] === undefined) nextTick(reviewListeners, this);
    return this;
  },
  _read() {
    throw errors.notImplemented('_read()');
  },
  read(size) {
    return this._readableState.read(Number.isInteger(size) ? size : parseInt(size, 10));
  },
  push(chunk, encoding) {
    return this._readableState.accept(chunk, encoding, false);
  },
  unshift(chunk, encoding) {
    return this._readableState.accept(chunk, encoding, true);
  },
  setEncoding(encoding) {
    this._readableState.setEncoding(encoding);
    return this;
  },
  isPaused() {
    return this._readableState.paused || this._readableState.flowing === false;
  },
  pause() {
    const side = this._readableState;
    if (side.destroyed) return this;
    if (side.flowing !== false) {
      side.flowing = false;
      this.emit('pause');
    }
    side.paused = true;
    return this;
  },
  resume() {
    const side = this._readableState;
    if (side.destroyed) return this;
    if (!side.flowing) {
      side.flowing = !side.readableListening;
      side.scheduleResume();
    }
    side.paused = false;
    return this;
  },
  pipe(destination, options) {
    return require('node/stream/pipe').pipe(this, destination, options);
  },
  unpipe(destination) {
    return require('node/stream/pipe').unpipe(this, destination);
  },
  wrap(source) {
    source.on('data', (chunk) => this.push(chunk) || source.pause?.());
    source.on('end', () => this.push(null));
    source.on('error', (error) => fail(this, error));
    source.on('close', () => this.destroy());
    this._read = () => source.resume?.();
    return this;
  },
  compose(stream, options) {
    const composed = require('node/stream/compose').compose(this, stream);
    return options?.signal ? require('node/stream/lifecycle').addAbortSignal(options.signal, composed) : composed;
  },
  iterator(options) {
    return require('node/stream/iterate').chunksOf(this, options);
  },
  [Symbol.asyncIterator]() {
    return this.iterator();
  },
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },
  [Symbol.asyncDispose]() {
    return require('node/stream/promises').dispose(this, this.readableEnded ? null : abortError());
  },
});

for (const name of ['map', 'filter', 'flatMap', 'drop', 'take']) {
  Readable.prototype[name] = function (...args) {
    return Readable.from(require('node/stream/operators')[name](this, ...args));
  };
}

for (const name of ['forEach', 'toArray', 'some', 'every', 'find', 'reduce']) {
  Readable.prototype[name] = function (...args) {
    return require('node/stream/operators')[name](this, ...args);
  };
}

exposeSide(Readable.prototype, '_readableState', {
  ...lifeProperties,
  readable: [
    (side) => side.readable !== false && !side.destroyed && !side.errorEmitted && !side.endEmitted,
    (side, value) => (side.readable = Boolean(value)),
  ],
  readableAborted: (side) => side.readable !== false && Boolean(side.destroyed || side.errored) && !side.endEmitted,
  readableBuffer: (side) => side.buffer.toArray(),
  readableDidRead: (side) => side.dataEmitted,
  readableEncoding: (side) => side.encoding,
  readableEnded: (side) => side.endEmitted,
  readableFlowing: [(side) => side.flowing, (side, value) => (side.flowing = value)],
  readableHighWaterMark: (side) => side.highWaterMark,
  readableLength: (side) => side.length,
  readableObjectMode: (side) => side.objectMode,
});

Readable.from = (iterable, options) => require('node/stream/iterate').streamOf(Readable, iterable, options);

module.exports = Readable;
