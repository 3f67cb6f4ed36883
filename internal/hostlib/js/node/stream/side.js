'use strict';

// What the readable and the writable side of a stream have in common. Packages read these fields
// through `_readableState` and `_writableState`, so the well-known ones keep Node's names.

const { Buffer } = require('node/buffer');
const { invalidArgType, invalidArgValue, unknownEncoding } = require('node/errors');
const { validateInteger } = require('node/validate');

const defaultMarks = { bytes: 64 * 1024, objects: 16 };

function getDefaultHighWaterMark(objectMode) {
  return objectMode ? defaultMarks.objects : defaultMarks.bytes;
}

function setDefaultHighWaterMark(objectMode, value) {
  validateInteger(value, 'value', 0);
  defaultMarks[objectMode ? 'objects' : 'bytes'] = value;
}

class Side {
  // `prefix` is "readable" or "writable" for a duplex stream, whose sides can be set up apart.
  constructor(options, prefix) {
    this.objectMode = Boolean(options.objectMode || (prefix && options[`${prefix}ObjectMode`]));
    const markName = options.highWaterMark == null && prefix ? `${prefix}HighWaterMark` : 'highWaterMark';
    this.highWaterMark = options[markName] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(this.highWaterMark) || this.highWaterMark < 0) {
      throw invalidArgValue(`options.${markName}`, this.highWaterMark);
    }
    this.defaultEncoding = options.defaultEncoding ?? 'utf8';
    if (!Buffer.isEncoding(this.defaultEncoding)) throw unknownEncoding(this.defaultEncoding);
    this.emitClose = options.emitClose !== false;
    this.autoDestroy = options.autoDestroy !== false;
    this.length = 0;
    // True while the stream's own _read or _write is on the stack: events are then put off by a tick.
    this.sync = true;
    this.constructed = true;
    this.ended = false;
    this.errored = null;
    this.errorEmitted = false;
    this.destroyed = false;
    this.closed = false;
    this.closeEmitted = false;
  }

  sizeOf(chunk) {
    return this.objectMode ? 1 : chunk.length;
  }
}

function viewAsBuffer(view) {
  return view instanceof Buffer ? view : Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

function invalidChunk(chunk) {
  return invalidArgType('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

// Takes `options.read` as the stream's `_read`, and so on.
function adoptMethods(stream, options, names) {
  for (const name of names) {
    if (typeof options[name] === 'function') stream[`_${name}`] = options[name];
  }
}

// Defines properties that report on one side. Each is a function of that side, or a pair of them: get and set.
function exposeSide(prototype, sideName, properties) {
  for (const [name, property] of Object.entries(properties)) {
    const [read, write] = Array.isArray(property) ? property : [property];
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        if (this[sideName]) return read(this[sideName]);
        return name in lifeProperties && name !== 'errored' ? false : undefined;
      },
      set(value) {
        if (this[sideName]) write?.(this[sideName], value);
      },
    });
  }
}

const lifeProperties = {
  closed: (side) => side.closed,
  errored: (side) => side.errored,
  destroyed: [(side) => side.destroyed, (side, value) => (side.destroyed = value)],
};

module.exports = {
  Side,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  viewAsBuffer,
  invalidChunk,
  adoptMethods,
  exposeSide,
  lifeProperties,
};
