'use strict';

// A server that opens no socket. Its requests come from --request, and from the program's own clients.

const EventEmitter = require('node/events');
const inherits = require('node/inherits');
const nextTick = require('node/ticks')('the server');

const errors = () => require('node/errors');
const serving = Symbol('serving');

// The servers that are listening, by port. The first one gets the --request inputs.
const listening = new Map();
let nextFreePort = 40000;

function Server(options, handler) {
  if (!(this instanceof Server)) return new Server(options, handler);
  EventEmitter.call(this);
  const settings = typeof options === 'object' ? { ...options } : {};
  this[serving] = {
    options: settings,
    address: null,
    sockets: new Set(),
    hasRef: true,
    holdsLoop: false,
    isClosing: false,
  };
  Object.assign(this, { timeout: 0, keepAliveTimeout: 5000, headersTimeout: 60000, requestTimeout: 300000 });
  const listener = typeof options === 'function' ? options : handler;
  if (listener) this.on('request', listener);
}
inherits(Server, EventEmitter);

function updateHold(state) {
  const holdsLoop = state.hasRef && state.address !== null;
  binding.hold(Number(holdsLoop) - Number(state.holdsLoop));
  state.holdsLoop = holdsLoop;
}

// Hands a request to the server. See http/exchange; `client.connected`, if there is one, gets the socket first.
function accept(server, sent, client) {
  const { options, sockets } = server[serving];
  const { socket, start } = require('node/http/exchange')(server, options, sent, client);
  sockets.add(socket);
  // After its response a connection stays open, as one that is kept alive does, unless the server is closing.
  socket.on('idle', () => {
    if (server.listening) sockets.delete(socket);
    else binding.io('server.close', () => socket.destroy());
  });
  socket.on('close', () => {
    sockets.delete(socket);
    closeIfDrained(server);
  });
  client.connected?.(socket);
  start();
}

function deliverInput(input) {
  if (input.kind !== 'request') {
    binding.note(`The click on ${input.selector} was ignored: a Node program has no page`);
    return;
  }
  const [[port, server]] = listening;
  accept(server, ...require('node/http/inputs')(input, port));
}

function closeIfDrained(server) {
  const state = server[serving];
  if (!state.isClosing || state.sockets.size > 0) return;
  state.isClosing = false;
  nextTick(() => server.emit('close'));
}

function toPort(given) {
  const port = Number(given ?? 0);
  if (Number.isInteger(port) && port >= 0 && port < 65536) return port || nextFreePort++;
  if (typeof given === 'string' && Number.isNaN(port)) throw errors().unsupported('Listening on a socket file');
  const message = `options.port should be >= 0 and < 65536. Received type ${typeof given} (${given}).`;
  throw errors().codedError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}

function bind(server, address, port) {
  if (listening.has(port)) {
    const error = new Error(`listen EADDRINUSE: address already in use ${address}:${port}`);
    Object.assign(error, { code: 'EADDRINUSE', errno: -98, syscall: 'listen', address, port });
    nextTick(() => server.emit('error', error));
    return;
  }
  const state = server[serving];
  state.address = { address, family: address.includes(':') ? 'IPv6' : 'IPv4', port };
  listening.set(port, server);
  updateHold(state);
  binding.onInput(deliverInput);
  nextTick(() => server.listening && server.emit('listening'));
}

Object.assign(Server.prototype, {
  listen(...args) {
    const state = this[serving];
    if (state.address !== null) {
      throw errors().codedError(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    }
    if (typeof args[args.length - 1] === 'function') this.once('listening', args.pop());
    const options = typeof args[0] === 'object' && args[0] !== null ? args[0] : { port: args[0], host: args[1] };
    const port = toPort(options.port ?? options.path);
    options.signal?.addEventListener('abort', () => this.close(), { once: true });
    state.listener = binding.listen({ event: 'request', target: `the server on port ${port}`, request: 'GET /' });
    // A host is looked up first: an address on the next tick, and a name in the thread pool.
    if (typeof options.host !== 'string' || options.host === '') bind(this, '::', port);
    else if (/^[\d.]+$|:/.test(options.host)) nextTick(bind, this, options.host, port);
    else binding.io('server.listen', () => bind(this, '127.0.0.1', port));
    return this;
  },
  close(callback) {
    const state = this[serving];
    const error = state.address ? [] : [errors().codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.')];
    if (typeof callback === 'function') this.once('close', () => callback(...error));
    if (state.address !== null) {
      listening.delete(state.address.port);
      binding.unlisten(state.listener);
      if (listening.size === 0) binding.onInput();
    }
    Object.assign(state, { address: null, isClosing: true });
    updateHold(state);
    closeIfDrained(this);
    return this;
  },
  closeAllConnections() {
    for (const socket of this[serving].sockets) socket.destroy();
  },
  // The server lets go of a connection as soon as it is idle.
  closeIdleConnections() {},
  getConnections(callback) {
    nextTick(callback, null, this[serving].sockets.size);
    return this;
  },
  address() {
    return this[serving].address && { ...this[serving].address };
  },
  setTimeout(ms, callback) {
    this.timeout = ms;
    return callback ? this.on('timeout', callback) : this;
  },
  ref() {
    updateHold(Object.assign(this[serving], { hasRef: true }));
    return this;
  },
  unref() {
    updateHold(Object.assign(this[serving], { hasRef: false }));
    return this;
  },
  [Symbol.asyncDispose]() {
    return new Promise((resolve) => this.close(() => resolve()));
  },
});

Object.defineProperty(Server.prototype, 'listening', {
  get() {
    return this[serving].address !== null;
  },
});

const LOCAL_HOSTS = ['localhost', '127.0.0.1', '0.0.0.0', '::1', '[::1]', '::', '[::]'];

// The program's own server at this address, if it has one.
function serverAt(hostname, port) {
  return LOCAL_HOSTS.includes(hostname) ? listening.get(Number(port)) : undefined;
}

module.exports = { Server, accept, serverAt };
