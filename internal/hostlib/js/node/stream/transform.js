'use strict';

const inherits = require('node/inherits');
const Duplex = require('node/stream/duplex');
const errors = require('node/stream/errors');
const { adoptMethods } = require('node/stream/side');
const nextTick = require('node/ticks')('a stream');

// The callback of a write, held back until the readable side has room.
const heldCallback = Symbol('heldCallback');

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  this._readableState.sync = false;
  adoptMethods(this, options ?? {}, ['transform', 'flush']);
  // A subclass with its own _final is still flushed.
  this.on('prefinish', () => this._final !== flushAndEnd && flushAndEnd.call(this));
}
inherits(Transform, Duplex);

function flushAndEnd(callback) {
  const done = (error, chunk) => {
    if (error) return callback ? callback(error) : this.destroy(error);
    if (chunk != null) this.push(chunk);
    this.push(null);
    return callback?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(done);
  else done();
}

Object.assign(Transform.prototype, {
  _final: flushAndEnd,
  _transform() {
    throw errors.notImplemented('_transform()');
  },
  _write(chunk, encoding, callback) {
    const output = this._readableState;
    const lengthBefore = output.length;
    this._transform(chunk, encoding, (error, result) => {
      if (error) {
        callback(error);
        return;
      }
      if (result != null) this.push(result);
      if (output.ended) nextTick(callback);
      else if (this._writableState.ended || output.length === lengthBefore || output.length < output.highWaterMark)
        callback();
      else this[heldCallback] = callback;
    });
  },
  _read() {
    const callback = this[heldCallback];
    this[heldCallback] = null;
    callback?.();
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}
inherits(PassThrough, Transform);

PassThrough.prototype._transform = (chunk, _encoding, callback) => callback(null, chunk);

module.exports = { Transform, PassThrough };
