'use strict';

// Nothing leaves a trace, so there is nothing to encrypt: this is http with another protocol.

const { Agent, globalAgent, Server, createServer, ClientRequest } = require('node/http');

const request = (...args) => new ClientRequest({ protocol: 'https:' }, ...args);

module.exports = { Agent, globalAgent, Server, createServer, request, get: (...args) => request(...args).end() };
