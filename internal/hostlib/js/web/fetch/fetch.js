'use strict';

const { isBrowser } = require('web/idl');
const { whenAborted } = require('web/abort');
const { Request } = require('web/fetch/request');
const { responseWith } = require('web/fetch/response');
const network = require('web/fetch/network');

const LOCAL_URL = /^https?:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])[:/]/;

function responseOf(request, reply) {
  if (reply.failed) throw new TypeError(isBrowser ? 'Failed to fetch' : 'fetch failed');
  return responseWith({
    status: reply.status,
    statusText: reply.statusText,
    headers: network.headersOf(reply),
    type: 'basic',
    url: request.url.split('#')[0],
    content: request.method === 'HEAD' ? null : reply.body,
    signal: request.signal,
    isFromNetwork: isBrowser || !network.isDataURL(request.url),
  });
}

function send(input, init) {
  return new Promise((resolve, reject) => {
    const request = new Request(input, init);
    request.signal.throwIfAborted();
    if (!isBrowser && LOCAL_URL.test(request.url)) {
      require('node/http/fetch')(request, resolve, reject);
      return;
    }
    const reply = network.replyTo(request.method, request.url);
    const arrive = () => {
      try {
        resolve(responseOf(request, reply));
      } catch (error) {
        reject(error);
      }
    };
    let handle;
    if (isBrowser || !network.isDataURL(request.url)) handle = network.whenArrived('fetch', reply, arrive);
    else binding.queueMicrotask('fetch', () => binding.queueMicrotask('fetch', arrive));
    whenAborted(request.signal, (reason) => {
      binding.cancel(handle);
      reject(reason);
    });
  });
}

// Node's fetch passes the result through one more promise.
function fetch(input, init = undefined) {
  const response = send(input, init);
  return isBrowser ? response : response.then();
}

module.exports = { fetch };
