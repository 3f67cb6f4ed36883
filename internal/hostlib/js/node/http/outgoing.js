'use strict';

// What a response and a client's request have in common: headers, a body, and 'finish'.

const { Buffer } = require('node/buffer');
const { codedError, invalidArgType } = require('node/errors');
const inherits = require('node/inherits');
const Stream = require('node/stream/base');
const streamErrors = require('node/stream/errors');
const { getDefaultHighWaterMark } = require('node/stream/side');
const { validateString } = require('node/validate');
const nextTick = require('node/ticks')('an HTTP message');

// The message's private state. Its `wire` takes the message away, through head(headers), data(bytes) and end().
const outgoing = Symbol('outgoing');

function validateHeaderName(name, label = 'Header name') {
  if (typeof name === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(name)) return;
  throw codedError(TypeError, 'ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${name}"]`);
}

function validateHeaderValue(name, value) {
  if (value === undefined) {
    throw codedError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "${value}" for header "${name}"`);
  }
  if (/[^\t -~\x80-\xff]/.test(value)) {
    throw codedError(TypeError, 'ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`);
  }
}

function checkHeadersOpen(message, action) {
  if (!message.headersSent) return;
  throw codedError(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${action} headers after they are sent to the client`);
}

function keyOf(name) {
  validateString(name, 'name');
  return name.toLowerCase();
}

function OutgoingMessage() {
  Stream.call(this);
  this[outgoing] = { headers: new Map(), head: null, wire: null, isHeadSent: false, unflushed: 0, needDrain: false };
  Object.assign(this, {
    socket: null,
    connection: null,
    writable: true,
    finished: false,
    destroyed: false,
    closed: false,
  });
}
inherits(OutgoingMessage, Stream);

// Fixes the headers as they will be sent. `defaults` are added where the program has set no header of that name.
function sealHeaders(message, defaults, hasBody) {
  const state = message[outgoing];
  const missing = defaults.filter(([name]) => !message.hasHeader(name));
  if (hasBody && !message.hasHeader('content-length') && !message.hasHeader('transfer-encoding')) {
    missing.push(
      state.wholeLength === undefined ? ['Transfer-Encoding', 'chunked'] : ['Content-Length', state.wholeLength],
    );
  }
  state.hasBody = hasBody;
  state.head = [...state.headers.values(), ...missing].flatMap(([name, values]) =>
    [values].flat().map((value) => [name, `${value}`]),
  );
}

function toChunk(chunk, encoding) {
  if (chunk === null) throw streamErrors.nullValue();
  if (typeof chunk === 'string' || chunk instanceof Uint8Array) return Buffer.from(chunk, encoding);
  throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
}

function refuseWrite(message, callback) {
  const error = message.finished ? streamErrors.writeAfterEnd() : streamErrors.destroyed('write');
  nextTick(() => {
    callback?.(error);
    if (!message.destroyed) message.emit('error', error);
  });
}

function send(message, bytes) {
  const state = message[outgoing];
  message.flushHeaders();
  if (state.hasBody && bytes.length > 0) state.wire?.data(bytes);
}

Object.assign(OutgoingMessage.prototype, {
  setHeader(name, value) {
    checkHeadersOpen(this, 'set');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this[outgoing].headers.set(keyOf(name), [name, value]);
    return this;
  },
  appendHeader(name, value) {
    checkHeadersOpen(this, 'append');
    return this.setHeader(name, this.hasHeader(name) ? [this.getHeader(name), value].flat() : value);
  },
  setHeaders(headers) {
    if (typeof headers?.get !== 'function') throw invalidArgType('headers', ['Headers', 'Map'], headers);
    for (const [name, value] of headers) this[name === 'set-cookie' ? 'appendHeader' : 'setHeader'](name, value);
    return this;
  },
  getHeader(name) {
    return this[outgoing].headers.get(keyOf(name))?.[1];
  },
  hasHeader(name) {
    return this[outgoing].headers.has(keyOf(name));
  },
  removeHeader(name) {
    checkHeadersOpen(this, 'remove');
    this[outgoing].headers.delete(keyOf(name));
  },
  getHeaderNames() {
    return [...this[outgoing].headers.keys()];
  },
  getRawHeaderNames() {
    return [...this[outgoing].headers.values()].map(([name]) => name);
  },
  getHeaders() {
    return Object.setPrototypeOf(
      Object.fromEntries(this.getHeaderNames().map((name) => [name, this.getHeader(name)])),
      null,
    );
  },
  flushHeaders() {
    const state = this[outgoing];
    if (!this.headersSent) this._implicitHeader();
    if (!state.isHeadSent) state.wire?.head(state.head);
    state.isHeadSent = true;
  },
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return this.write(chunk, undefined, encoding);
    const bytes = toChunk(chunk, encoding);
    if (this.finished || this.destroyed) {
      refuseWrite(this, callback);
      return false;
    }
    const state = this[outgoing];
    send(this, bytes);
    state.unflushed += bytes.length;
    state.needDrain ||= state.unflushed >= this.writableHighWaterMark;
    afterFlush(() => {
      state.unflushed -= bytes.length;
      callback?.(null);
      if (state.unflushed > 0 || !state.needDrain) return;
      state.needDrain = false;
      if (!this.finished) this.emit('drain');
    });
    return !state.needDrain;
  },
  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') return this.end(undefined, undefined, chunk);
    if (typeof encoding === 'function') return this.end(chunk, undefined, encoding);
    const state = this[outgoing];
    if (this.finished) {
      if (chunk) refuseWrite(this, callback);
      else if (this.writableFinished) callback?.(streamErrors.alreadyFinished('end'));
      else if (callback) this.once('finish', callback);
      return this;
    }
    const bytes = toChunk(chunk || '', encoding);
    state.wholeLength = bytes.length;
    this.finished = true;
    if (this.destroyed) return this;
    if (callback) this.once('finish', callback);
    send(this, bytes);
    state.wire?.end();
    nextTick(() => this.emit('finish'));
    return this;
  },
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.errored = error;
    this.socket?.destroy();
    return this;
  },
  setTimeout(ms, callback) {
    if (callback) this.on('timeout', callback);
    this.socket?.setTimeout(ms);
    return this;
  },
  // What is written leaves at once, so there is nothing to hold back.
  cork() {},
  uncork() {},
  pipe() {
    this.emit('error', streamErrors.cannotPipe());
  },
  ...require('node/lacking').lacking('http.OutgoingMessage', 'addTrailers'),
});

// Node hands a write to the socket on the next tick, and hears that it has gone on the one after.
function afterFlush(callback) {
  nextTick(() => nextTick(callback));
}

const reports = {
  headersSent: (state) => state.head !== null,
  writableEnded: (_state, message) => message.finished,
  writableFinished: (state, message) => message.finished && state.isHeadSent,
  writableLength: (state) => state.unflushed,
  writableNeedDrain: (state, message) => state.needDrain && !message.finished && !message.destroyed,
  writableHighWaterMark: () => getDefaultHighWaterMark(false),
  writableObjectMode: () => false,
};
for (const [name, report] of Object.entries(reports)) {
  Object.defineProperty(OutgoingMessage.prototype, name, {
    configurable: true,
    get() {
      return this[outgoing] && report(this[outgoing], this);
    },
  });
}

function emitClose(message) {
  if (message.closed) return;
  Object.assign(message, { destroyed: true, closed: true });
  message.emit('close');
}

// Headers may be an object, a list of pairs, or a flat list of names and values.
function applyHeaders(message, headers) {
  if (!Array.isArray(headers)) {
    for (const [name, value] of Object.entries(headers ?? {})) message.setHeader(name, value);
    return;
  }
  const flat = Array.isArray(headers[0]) ? headers.flat() : headers;
  for (let index = 0; index < flat.length; index += 2) message.removeHeader(flat[index]);
  for (let index = 0; index < flat.length; index += 2) message.appendHeader(flat[index], flat[index + 1]);
}

module.exports = {
  OutgoingMessage,
  outgoing,
  sealHeaders,
  applyHeaders,
  checkHeadersOpen,
  emitClose,
  validateHeaderName,
  validateHeaderValue,
};
