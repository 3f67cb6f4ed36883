'use strict';

// One request to a server, and its response.

const { IncomingMessage, receiveHeaders, receiveEnd, connectionReset } = require('node/http/incoming');
const { outgoing, emitClose } = require('node/http/outgoing');
const ServerResponse = require('node/http/response');
const Socket = require('node/http/socket');
const nextTick = require('node/ticks')('an HTTP message');

let nextClientPort = 50000;

// `sent` has the method, path, headers (pairs) and body (bytes). `client` hears the answer, through
// head(status, statusMessage, headers), data(bytes), end() and reset().
// Returns the socket at the server's end, and the function that starts the handler.
module.exports = function exchange(server, options, sent, client) {
  const socket = new Socket(server.address().port, nextClientPort++);
  const request = new (options.IncomingMessage ?? IncomingMessage)(socket);
  Object.assign(request, { method: sent.method, url: sent.path });
  receiveHeaders(request, sent.headers);

  const response = new (options.ServerResponse ?? ServerResponse)(request);
  Object.assign(response, { socket, connection: socket });
  response[outgoing].wire = {
    head: (headers) => client.head(response.statusCode, response.statusMessage, headers),
    data: (bytes) => client.data(bytes),
    end: () => client.end(),
  };
  response.on('finish', () => {
    if (!request.readableDidRead && request.readableFlowing === null) request.resume();
    nextTick(emitClose, response);
    socket.setTimeout(0).emit('idle');
  });
  socket.on('timeout', () => {
    const heard = [
      !request.complete && request.emit('timeout', socket),
      response.emit('timeout', socket),
      server.emit('timeout', socket),
    ];
    if (!heard.includes(true)) socket.destroy();
  });
  socket.on('close', () => {
    if (response.closed) return;
    client.reset();
    request.destroy(connectionReset('aborted'));
    emitClose(response);
  });
  if (server.timeout > 0) socket.setTimeout(server.timeout);

  return {
    socket,
    start() {
      server.emit('connection', socket);
      server.emit('request', request, response);
      if (sent.body.length === 0) {
        receiveEnd(request);
        return;
      }
      // Node runs the ticks and microtasks between a body and its end.
      request.push(sent.body);
      binding.queueMicrotask('end of request', () => receiveEnd(request));
    },
  };
};
