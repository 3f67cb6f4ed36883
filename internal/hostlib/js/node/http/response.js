'use strict';

const { codedError } = require('node/errors');
const { OutgoingMessage, sealHeaders, applyHeaders, checkHeadersOpen } = require('node/http/outgoing');
const { STATUS_CODES } = require('node/http/vocabulary');
const inherits = require('node/inherits');
const { lacking } = require('node/lacking');

function ServerResponse(request) {
  OutgoingMessage.call(this);
  this.req = request;
  this.sendDate = true;
}
inherits(ServerResponse, OutgoingMessage);

function defaultHeaders(response) {
  const date = response.sendDate ? [['Date', new Date().toUTCString()]] : [];
  if (response.req.headers?.connection === 'close') return [...date, ['Connection', 'close']];
  return [...date, ['Connection', 'keep-alive'], ['Keep-Alive', 'timeout=5']];
}

Object.assign(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,
  writeHead(status, reason, headers) {
    checkHeadersOpen(this, 'write');
    const code = status | 0;
    if (code < 100 || code > 999)
      throw codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${status}`);
    this.statusCode = code;
    this.statusMessage = typeof reason === 'string' ? reason : this.statusMessage || STATUS_CODES[code] || 'unknown';
    applyHeaders(this, typeof reason === 'string' ? headers : (headers ?? reason));
    const hasBody = this.req.method !== 'HEAD' && code >= 200 && code !== 204 && code !== 304;
    sealHeaders(this, defaultHeaders(this), hasBody);
    return this;
  },
  _implicitHeader() {
    this.writeHead(this.statusCode);
  },
  ...lacking('http.ServerResponse', 'writeContinue writeEarlyHints writeProcessing assignSocket detachSocket'),
});

module.exports = ServerResponse;
