'use strict';

const { Buffer } = require('node/buffer');
const { abortError, unknownEncoding } = require('node/errors');
const inherits = require('node/inherits');
const Stream = require('node/stream/base');
const errors = require('node/stream/errors');
const { lifeMethods, begin, fail } = require('node/stream/lifecycle');
const { adoptMethods, exposeSide, lifeProperties } = require('node/stream/side');
const WriteSide = require('node/stream/write-side');
const nextTick = require('node/ticks')('a stream');

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  const settings = options ?? {};
  const side = new WriteSide(this, settings);
  this._writableState = side;
  adoptMethods(this, settings, ['write', 'writev', 'final', 'destroy', 'construct']);
  Stream.call(this, options);
  begin(this, settings, () => side.resume());
}
inherits(Writable, Stream);

// A Duplex inherits from Readable, yet counts as a Writable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    if (Function.prototype[Symbol.hasInstance].call(this, object)) return true;
    return this === Writable && object?._writableState instanceof WriteSide;
  },
});

Object.assign(Writable.prototype, lifeMethods, {
  _writev: null,
  _write(chunk, encoding, callback) {
    if (!this._writev) throw errors.notImplemented('_write()');
    this._writev([{ chunk, encoding }], callback);
  },
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return this._writableState.write(chunk, null, encoding) === true;
    return this._writableState.write(chunk, encoding, typeof callback === 'function' ? callback : undefined) === true;
  },
  end(...args) {
    const callback = args.find((argument) => typeof argument === 'function');
    const [chunk, encoding] = args.filter((argument) => argument !== callback || callback === undefined);
    const side = this._writableState;
    const outcome = chunk == null ? true : side.write(chunk, encoding);
    if (side.corked) {
      side.corked = 1;
      this.uncork();
    }
    side.end(outcome instanceof Error ? outcome : undefined, callback);
    return this;
  },
  cork() {
    this._writableState.corked++;
  },
  uncork() {
    const side = this._writableState;
    if (side.corked === 0) return;
    side.corked--;
    if (!side.current) side.emptyQueue();
  },
  setDefaultEncoding(encoding) {
    if (!Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
    this._writableState.defaultEncoding = encoding.toLowerCase();
    return this;
  },
  destroy(error, callback) {
    const side = this._writableState;
    if (!side.destroyed && side.queue.length + side.endCallbacks.length > 0) nextTick(() => side.rejectQueue());
    return lifeMethods.destroy.call(this, error, callback);
  },
  pipe() {
    fail(this, errors.cannotPipe());
  },
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },
  [Symbol.asyncDispose]() {
    return require('node/stream/promises').dispose(this, this.writableFinished ? null : abortError());
  },
});

exposeSide(Writable.prototype, '_writableState', {
  ...lifeProperties,
  writable: [
    (side) => side.writable !== false && !side.ending && !side.destroyed && !side.errored,
    (side, value) => (side.writable = Boolean(value)),
  ],
  writableAborted: (side) => side.writable !== false && Boolean(side.destroyed || side.errored) && !side.finished,
  writableBuffer: (side) => side.queue.toArray(),
  writableCorked: (side) => side.corked,
  writableEnded: (side) => side.ending,
  writableFinished: (side) => side.finished,
  writableHighWaterMark: (side) => side.highWaterMark,
  writableLength: (side) => side.length,
  writableNeedDrain: (side) => side.needDrain && !side.ending && !side.destroyed,
  writableObjectMode: (side) => side.objectMode,
});

module.exports = Writable;
