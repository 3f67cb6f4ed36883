'use strict';

// Node's fetch of an address on this machine, which may be that of the program's own server.

const { Buffer } = require('node/buffer');
const send = require('node/http/transport');
const { whenAborted } = require('web/abort');
const { bytesOf } = require('web/fetch/body');
const { Headers } = require('web/fetch/headers');
const { responseWith } = require('web/fetch/response');
const { slots } = require('web/idl');

function asSent(request) {
  const url = new URL(request.url);
  const body = Buffer.from(bytesOf(request[slots]));
  const headers = [['host', url.host], ['connection', 'keep-alive'], ...request.headers];
  if (body.length > 0) headers.push(['content-length', `${body.length}`]);
  const { hostname, port } = url;
  return {
    url: url.href,
    hostname,
    port: port || 80,
    method: request.method,
    path: url.pathname + url.search,
    headers,
    body,
  };
}

// The promise settles with the head of the response. Reading the body then waits for its end.
module.exports = function fetchLocally(request, resolve, reject) {
  const { url, signal } = request;
  const chunks = [];
  const readers = [];
  let state;
  let far;

  function stop(failure) {
    if (state === undefined) {
      reject(failure);
      return;
    }
    Object.assign(state, { failure, content: Buffer.concat(chunks), readers: undefined });
    for (const read of readers.splice(0)) read();
  }

  whenAborted(signal, (reason) => {
    stop(reason);
    binding.io('socket close', () => far?.destroy());
  });
  send('fetch', asSent(request), {
    connected: (socket) => (far = socket),
    head(status, statusText, pairs) {
      const headers = new Headers(pairs);
      const response = responseWith({ status, statusText, headers, type: 'basic', url, signal, content: '', readers });
      state = response[slots];
      resolve(response);
    },
    data: (bytes) => chunks.push(bytes),
    end: () => stop(),
    reset: () => stop(new TypeError(state === undefined ? 'fetch failed' : 'terminated')),
  });
};
