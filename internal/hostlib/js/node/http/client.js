'use strict';

// http.request and http.get. A request goes to the program's own server if one listens at its
// address. Otherwise the reply is simulated.

const { Buffer } = require('node/buffer');
const { abortError } = require('node/errors');
const { IncomingMessage, receiveHeaders, receiveEnd, connectionReset } = require('node/http/incoming');
const { OutgoingMessage, outgoing, sealHeaders, applyHeaders, emitClose } = require('node/http/outgoing');
const Socket = require('node/http/socket');
const send = require('node/http/transport');
const inherits = require('node/inherits');
const nextTick = require('node/ticks')('http.request');

const DEFAULT_PORTS = { 'http:': 80, 'https:': 443 };

function toOptions(args) {
  const { URL, urlToHttpOptions } = require('node/url');
  const parts = args.map((part) =>
    typeof part === 'string' || part instanceof URL ? urlToHttpOptions(new URL(part)) : part,
  );
  return Object.assign({}, ...parts);
}

function fail(request, error) {
  if (request.closed) return;
  if (request.res) request.res.destroy(connectionReset('aborted'));
  else request.emit('error', error);
  emitClose(request);
}

function receiverFor(request) {
  return {
    connected(far) {
      request.socket.on('close', () => binding.io('socket close', () => far.destroy()));
    },
    head(statusCode, statusMessage, headers) {
      if (request.destroyed) return;
      request.res = Object.assign(new IncomingMessage(request.socket), { statusCode, statusMessage, req: request });
      receiveHeaders(request.res, headers);
      request.res.on('end', () => nextTick(emitClose, request));
      if (!request.emit('response', request.res)) request.res.resume();
    },
    data: (bytes) => request.destroyed || request.res.push(bytes),
    end() {
      request.socket.setTimeout(0);
      if (!request.destroyed) receiveEnd(request.res);
    },
    reset: () => fail(request, connectionReset('socket hang up')),
  };
}

function ClientRequest(...args) {
  OutgoingMessage.call(this);
  if (typeof args[args.length - 1] === 'function') this.once('response', args.pop());
  const options = toOptions(args);
  this.protocol = options.protocol ?? 'http:';
  this.host = options.hostname ?? options.host ?? 'localhost';
  this.method = (options.method ?? 'GET').toUpperCase();
  this.path = options.path ?? '/';
  const port = Number(options.port ?? DEFAULT_PORTS[this.protocol]);
  const authority = port === DEFAULT_PORTS[this.protocol] ? this.host : `${this.host}:${port}`;
  applyHeaders(this, options.headers);
  if (!this.hasHeader('host')) this.setHeader('Host', authority);
  if (options.auth) this.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);

  this.socket = new Socket(0, port).on('timeout', () => this.emit('timeout'));
  this.socket.on('close', () => {
    if (!this.res?.complete)
      binding.queueClose('socket close', () => fail(this, this.errored ?? connectionReset('socket hang up')));
  });
  nextTick(() => this.emit('socket', this.socket));
  if (options.timeout) this.setTimeout(options.timeout);
  const abort = () => this.destroy(abortError(options.signal.reason));
  if (options.signal?.aborted) abort();
  else options.signal?.addEventListener('abort', abort, { once: true });

  const chunks = [];
  const sent = {
    url: `${this.protocol}//${authority}${this.path}`,
    hostname: this.host,
    port,
    method: this.method,
    path: this.path,
  };
  this[outgoing].wire = {
    head: (headers) => (sent.headers = headers),
    data: (bytes) => chunks.push(bytes),
    end: () => send('http.request', { ...sent, body: Buffer.concat(chunks) }, receiverFor(this)),
  };
}
inherits(ClientRequest, OutgoingMessage);

Object.assign(ClientRequest.prototype, {
  _implicitHeader() {
    const hasBody = this[outgoing].wholeLength !== 0 || ['POST', 'PUT', 'PATCH'].includes(this.method);
    sealHeaders(this, [['Connection', 'keep-alive']], hasBody);
  },
  abort() {
    this.aborted = true;
    nextTick(() => this.emit('abort'));
    this.destroy();
  },
});

module.exports = ClientRequest;
