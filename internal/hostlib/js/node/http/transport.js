'use strict';

// Carries a request from one of the program's clients to a server, and the answer back.

const { accept, serverAt } = require('node/http/server');

let connections = 0;

// `sent` is a request as http/exchange takes it, with its url, hostname and port. `receiver` is a client as
// http/server's accept takes it; each part of the answer reaches it as I/O, in order.
module.exports = function send(label, sent, receiver) {
  const source = `connection ${++connections}`;
  const asIO =
    (part) =>
    (...args) =>
      binding.io(label, () => receiver[part](...args), 0, 1, source);
  const client = {
    connected: receiver.connected,
    head: asIO('head'),
    data: asIO('data'),
    end: asIO('end'),
    reset: asIO('reset'),
  };
  binding.io(label, () => {
    const server = serverAt(sent.hostname, sent.port);
    if (server !== undefined) {
      accept(server, sent, client);
      return;
    }
    const reply = require('web/fetch/network').replyTo(sent.method, sent.url);
    if (reply.failed) {
      binding.io(label, () => receiver.reset(), reply.delayMs, 1, source);
      return;
    }
    const arrive = () => receiver.head(reply.status, reply.statusText, [['Content-Type', reply.type]]);
    binding.io(label, arrive, reply.delayMs, 1, source);
    client.data(Buffer.from(reply.body));
    client.end();
  });
};
