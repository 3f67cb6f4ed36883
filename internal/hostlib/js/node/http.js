'use strict';

const EventEmitter = require('node/events');
const { Server } = require('node/http/server');

// It only holds its options: a trace has no connections to pool.
class Agent extends EventEmitter {
  constructor(options) {
    super();
    this.options = { ...options };
  }

  destroy() {}
}

const request = (...args) => new exports.ClientRequest(...args);

Object.assign(exports, {
  Agent,
  globalAgent: new Agent({ keepAlive: true }),
  Server,
  createServer: (options, handler) => new Server(options, handler),
  request,
  get: (...args) => request(...args).end(),
  maxHeaderSize: 16384,
});

require('node/lazy')(exports, {
  METHODS: () => require('node/http/vocabulary').METHODS,
  STATUS_CODES: () => require('node/http/vocabulary').STATUS_CODES,
  ClientRequest: () => require('node/http/client'),
  IncomingMessage: () => require('node/http/incoming').IncomingMessage,
  OutgoingMessage: () => require('node/http/outgoing').OutgoingMessage,
  ServerResponse: () => require('node/http/response'),
  validateHeaderName: () => require('node/http/outgoing').validateHeaderName,
  validateHeaderValue: () => require('node/http/outgoing').validateHeaderValue,
});
