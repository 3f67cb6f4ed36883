'use strict';

// process.stdout and process.stderr. Most programs only write strings to them, which needs no stream.

const EventEmitter = require('node/events');

class StandardStream extends EventEmitter {
  constructor(fd) {
    super();
    this.fd = fd;
    this.writable = true;
    this._isStdio = true;
  }

  write(chunk, encoding, callback) {
    const isText = typeof chunk === 'string' && typeof encoding !== 'string';
    binding.write(this.fd, isText ? chunk : decode(chunk, encoding));
    const done = typeof encoding === 'function' ? encoding : callback;
    if (typeof done === 'function') binding.nextTick('write', done, [null]);
    return true;
  }

  end(chunk, encoding, callback) {
    const done = [chunk, encoding, callback].find((argument) => typeof argument === 'function');
    if (chunk !== done && chunk !== undefined && chunk !== null) this.write(chunk, encoding === done ? null : encoding);
    binding.nextTick('end', () => {
      done?.(null);
      this.emit('finish');
    });
    return this;
  }

  // Writes are synchronous, so there is nothing to hold back.
  cork() {}

  uncork() {}
}

function decode(chunk, encoding) {
  if (typeof chunk !== 'string' && !ArrayBuffer.isView(chunk)) {
    throw require('node/errors').invalidArgType('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);
  }
  return Buffer.from(chunk, encoding).toString();
}

const stdout = new StandardStream(1);
const stderr = new StandardStream(2);

// From here on the program can replace their write methods, so the console has to call those.
Object.assign(require('node/console'), { _stdout: stdout, _stderr: stderr });

module.exports = {
  stdout,
  stderr,
  get stdin() {
    return require('node/stdin');
  },
};
