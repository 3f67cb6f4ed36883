'use strict';

const Duplex = require('node/stream/duplex');

// One end of a connection that exists only in memory. Messages travel beside it, not through it:
// it is there for its addresses, its timeout and its 'close'.
module.exports = class Socket extends Duplex {
  #timer;

  constructor(localPort, remotePort) {
    super();
    Object.assign(this, {
      localAddress: '127.0.0.1',
      localPort,
      remoteAddress: '127.0.0.1',
      remoteFamily: 'IPv4',
      remotePort,
    });
  }

  address() {
    return { address: this.localAddress, family: 'IPv4', port: this.localPort };
  }

  setTimeout(ms, callback) {
    clearTimeout(this.#timer);
    this.#timer = ms > 0 ? setTimeout(() => this.emit('timeout'), ms) : undefined;
    if (callback) this.once('timeout', callback);
    return this;
  }

  setNoDelay() {
    return this;
  }

  setKeepAlive() {
    return this;
  }

  _read() {}

  _write() {
    throw require('node/errors').unsupported("Writing to an HTTP message's socket");
  }

  _final(callback) {
    callback();
    this.destroy();
  }

  _destroy(error, callback) {
    clearTimeout(this.#timer);
    callback(error);
  }
};
