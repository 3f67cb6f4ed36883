'use strict';

const inherits = require('node/inherits');
const Readable = require('node/stream/readable');
const nextTick = require('node/ticks')('an HTTP message');

// Of these headers, a repeat is dropped.
const SINGLE_HEADERS = `age authorization content-length content-type etag expires from host if-modified-since
  if-unmodified-since last-modified location max-forwards proxy-authorization referer retry-after server
  user-agent`.split(/\s+/);

function IncomingMessage(socket) {
  Readable.call(this);
  Object.assign(this, {
    socket,
    connection: socket,
    httpVersionMajor: 1,
    httpVersionMinor: 1,
    httpVersion: '1.1',
    complete: false,
    aborted: false,
    upgrade: false,
    url: '',
    method: null,
    statusCode: null,
    statusMessage: null,
    headers: {},
    headersDistinct: { __proto__: null },
    rawHeaders: [],
    trailers: {},
    rawTrailers: [],
  });
}
inherits(IncomingMessage, Readable);

Object.assign(IncomingMessage.prototype, {
  _read() {},
  _destroy(error, callback) {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit('aborted');
      this.socket?.destroy();
    }
    nextTick(callback, this.listenerCount('error') > 0 ? error : null);
  },
  setTimeout(ms, callback) {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(ms);
    return this;
  },
});

function combine(name, values) {
  if (name === 'set-cookie') return [...values];
  return SINGLE_HEADERS.includes(name) ? values[0] : values.join(name === 'cookie' ? '; ' : ', ');
}

// `headers` are pairs of a name and a value, as they were sent.
function receiveHeaders(message, headers) {
  for (const [sentName, value] of headers) {
    const name = sentName.toLowerCase();
    message.rawHeaders.push(sentName, value);
    message.headersDistinct[name] = [...(message.headersDistinct[name] ?? []), value];
    message.headers[name] = combine(name, message.headersDistinct[name]);
  }
}

function receiveEnd(message) {
  message.complete = true;
  message.push(null);
}

const connectionReset = (message) => Object.assign(new Error(message), { code: 'ECONNRESET' });

module.exports = { IncomingMessage, receiveHeaders, receiveEnd, connectionReset };
