'use strict';

const EventEmitter = require('node/events');
const { byPath, byDescriptor } = require('node/fs/operations');
const { promised } = require('node/fs/schedule');
const { lacking } = require('node/lacking');

const DEFAULT_READ_SIZE = 16384;

// `wrap` turns the operation's result into the method's.
function run(handle, name, operation, args, wrap = (result) => result) {
  const prepare = () => {
    if (handle.fd === -1) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall: name });
    const work = operation(handle.fd, ...args);
    return Object.assign(() => wrap(work()), work);
  };
  return promised(`filehandle.${name}`, prepare);
}

class FileHandle extends EventEmitter {
  #fd;

  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  read(first, ...rest) {
    if (!ArrayBuffer.isView(first)) return this.read(first?.buffer ?? Buffer.alloc(DEFAULT_READ_SIZE), first);
    return run(this, 'read', byDescriptor.read, [first, ...rest], (bytesRead) => ({
      __proto__: null,
      bytesRead,
      buffer: first,
    }));
  }

  write(buffer, ...rest) {
    return run(this, 'write', byDescriptor.write, [buffer, ...rest], (bytesWritten) => ({
      __proto__: null,
      bytesWritten,
      buffer,
    }));
  }

  readv(buffers, position) {
    return run(this, 'readv', byDescriptor.readv, [buffers, position], (bytesRead) => ({
      __proto__: null,
      bytesRead,
      buffers,
    }));
  }

  writev(buffers, position) {
    const wrap = (bytesWritten) => ({ __proto__: null, bytesWritten, buffers });
    return run(this, 'writev', byDescriptor.writev, [buffers, position], wrap);
  }

  close() {
    if (this.#fd === -1) return Promise.resolve();
    const closing = run(this, 'close', byDescriptor.close, []);
    this.#fd = -1;
    this.emit('close');
    return closing;
  }

  createReadStream(options) {
    return new (require('node/fs/streams').ReadStream)(undefined, { ...options, fd: this });
  }

  createWriteStream(options) {
    return new (require('node/fs/streams').WriteStream)(undefined, { ...options, fd: this });
  }

  readLines(options) {
    return require('node/readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

for (const name of 'readFile writeFile appendFile stat truncate sync datasync chmod chown utimes'.split(' ')) {
  FileHandle.prototype[name] = function (...args) {
    return run(this, name, byDescriptor[`f${name}`] ?? byPath[name], args);
  };
}
Object.assign(FileHandle.prototype, lacking('filehandle', 'readableWebStream'));

module.exports = FileHandle;
