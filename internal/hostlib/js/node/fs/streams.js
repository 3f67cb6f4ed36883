'use strict';

// fs.ReadStream and fs.WriteStream.

const { outOfRange } = require('node/errors');
const { toOptions, toPath } = require('node/fs/arguments');
const inherits = require('node/inherits');
const finished = require('node/stream/finished');
const Readable = require('node/stream/readable');
const Writable = require('node/stream/writable');
const { validateInteger } = require('node/validate');
const nextTick = require('node/ticks')('a stream');

// The functions that the stream calls, its FileHandle if it has one, and the I/O that it is waiting for.
const source = Symbol('source');

function setUp(stream, path, options, defaultFlags) {
  const handle = typeof options.fd === 'object' ? options.fd : null;
  stream[source] = { fs: options.fs ?? require('node/fs'), handle, isBusy: false, whenIdle: null };
  stream.fd = handle?.fd ?? options.fd ?? null;
  if (stream.fd === null)
    Object.assign(stream, { path: toPath(path), flags: options.flags ?? defaultFlags, mode: options.mode ?? 0o666 });
  if (options.start !== undefined) validateInteger(options.start, 'start', 0);
  stream.start = options.start;
  stream.pos = options.start;
  return { ...options, autoDestroy: options.autoClose ?? true };
}

// Reads or writes. A stream that is destroyed meanwhile closes its file only afterwards.
function transfer(stream, method, buffer, done) {
  const state = stream[source];
  state.isBusy = true;
  state.fs[method](stream.fd, buffer, 0, buffer.length, stream.pos, (error, count) => {
    state.isBusy = false;
    if (!error && stream.pos !== undefined) stream.pos += count;
    done(error, count);
    state.whenIdle?.();
  });
}

const fileMethods = {
  _construct(callback) {
    if (this.fd !== null) return callback();
    return this[source].fs.open(this.path, this.flags, this.mode, (error, fd) => {
      callback(error);
      if (error) return;
      this.fd = fd;
      this.emit('open', fd);
      this.emit('ready');
    });
  },
  _destroy(cause, callback) {
    const state = this[source];
    const done = (error) => callback(error || cause);
    const close = () => {
      const { fd } = this;
      this.fd = null;
      if (fd === null) done();
      else if (state.handle) state.handle.close().then(() => done(), done);
      else state.fs.close(fd, done);
    };
    if (state.isBusy) state.whenIdle = close;
    else close();
  },
};

function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, given);
  const options = setUp(this, path, toOptions(given), 'r');
  this.end = options.end ?? Infinity;
  if (this.end !== Infinity) validateInteger(this.end, 'end', 0);
  if (this.start > this.end) throw outOfRange('start', `<= "end" (here: ${this.end})`, this.start);
  this.bytesRead = 0;
  Readable.call(this, options);
}
inherits(ReadStream, Readable);

Object.assign(ReadStream.prototype, fileMethods, {
  _read(size) {
    const wanted = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
    if (wanted <= 0) {
      this.push(null);
      return;
    }
    const buffer = Buffer.alloc(wanted);
    transfer(this, 'read', buffer, (error, count) => {
      if (error || this.destroyed) {
        this.destroy(error);
        return;
      }
      this.bytesRead += count;
      this.push(count === 0 ? null : buffer.subarray(0, count));
    });
  },
  close(callback) {
    if (typeof callback === 'function') finished(this, callback);
    this.destroy();
  },
});

function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, given);
  const options = setUp(this, path, toOptions(given), 'w');
  this.bytesWritten = 0;
  Writable.call(this, { ...options, decodeStrings: true, defaultEncoding: options.encoding });
}
inherits(WriteStream, Writable);

Object.assign(WriteStream.prototype, fileMethods, {
  _writev(entries, callback) {
    transfer(this, 'write', Buffer.concat(entries.map((entry) => entry.chunk)), (error, count) => {
      if (!error) this.bytesWritten += count;
      callback(error);
    });
  },
  close(callback) {
    if (callback && this.closed) nextTick(callback);
    else if (callback) this.once('close', callback);
    this.once('finish', () => this.destroy());
    this.end();
  },
});

for (const { prototype } of [ReadStream, WriteStream]) {
  Object.defineProperty(prototype, 'pending', {
    get() {
      return this.fd === null;
    },
  });
}

module.exports = { ReadStream, WriteStream };
