'use strict';

const idl = require('web/idl');
const { EventTarget } = require('web/event-target');
const { fire, firePlain } = require('web/dispatch');
const { defineHandlers } = require('web/listeners');
const { ProgressEvent } = require('web/host-events');
const { normalMethod, absoluteURL } = require('web/fetch/request');
const { bytesOf } = require('web/fetch/body');
const network = require('web/fetch/network');

const { slots, failure, domError } = idl;
const [UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE] = [0, 1, 2, 3, 4];
const PROGRESS_TYPES = ['loadstart', 'progress', 'abort', 'error', 'load', 'timeout', 'loadend'];

class XMLHttpRequestUpload extends EventTarget {}

function fireProgress(target, type, size = 0) {
  fire(target, new ProgressEvent(type, { lengthComputable: size > 0, loaded: size, total: size }));
}

function setState(request, readyState) {
  request[slots].readyState = readyState;
  firePlain(request, 'readystatechange');
}

function requireOpened(request, method) {
  if (request.readyState === OPENED && request[slots].exchange === null) return;
  throw domError('InvalidStateError', failure(`XMLHttpRequest.${method}`, "The object's state must be OPENED."));
}

// Forgets the exchange that is under way, so that its remaining steps do nothing.
function stop(state) {
  for (const handle of state.exchange?.handles ?? []) binding.cancel(handle);
  state.exchange = null;
}

function fail(request, type) {
  stop(request[slots]);
  request[slots].reply = null;
  setState(request, DONE);
  fireProgress(request, type);
  fireProgress(request, 'loadend');
}

function finish(request) {
  const size = request[slots].reply.body.length;
  stop(request[slots]);
  setState(request, DONE);
  fireProgress(request, 'load', size);
  fireProgress(request, 'loadend', size);
}

// Any listener may abort the request or open another.
function receive(request, exchange, reply) {
  const state = request[slots];
  if (reply.failed) {
    fail(request, 'error');
    return;
  }
  const uploadSteps = ['progress', 'load', 'loadend'].map(
    (type) => () => fireProgress(state.upload, type, exchange.size),
  );
  const steps = [
    ...(exchange.size > 0 ? uploadSteps : []),
    () => {
      state.reply = reply;
      setState(request, HEADERS_RECEIVED);
    },
    () => setState(request, LOADING),
    () => fireProgress(request, 'progress', reply.body.length),
    () => finish(request),
  ];
  for (const step of steps) {
    if (state.exchange === exchange) step();
  }
}

function sendAndWait(request, reply) {
  binding.block('synchronous XMLHttpRequest', reply.delayMs);
  if (reply.failed) {
    request[slots].readyState = DONE;
    throw domError('NetworkError', failure('XMLHttpRequest.send', `Failed to load '${request[slots].url}'.`));
  }
  request[slots].reply = reply;
  finish(request);
}

function parseOrNull(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

class XMLHttpRequest extends EventTarget {
  timeout = 0;
  withCredentials = false;
  responseType = '';

  constructor() {
    super();
    this[slots] = { readyState: UNSENT, upload: new XMLHttpRequestUpload(), exchange: null, reply: null };
  }

  get status() {
    return this[slots].reply === null ? 0 : this[slots].reply.status;
  }

  get statusText() {
    return this[slots].reply === null ? '' : this[slots].reply.statusText;
  }

  get responseURL() {
    return this[slots].reply === null ? '' : this[slots].url;
  }

  get responseText() {
    return this[slots].reply === null || this.readyState < LOADING ? '' : this[slots].reply.body;
  }

  get response() {
    const { responseType, responseText } = this;
    if (responseType === '' || responseType === 'text') return responseText;
    if (this.readyState !== DONE || this[slots].reply === null) return null;
    if (responseType !== 'json' && responseType !== 'arraybuffer') {
      throw idl.unsupported(`XMLHttpRequest's responseType '${responseType}'`);
    }
    this[slots].parsed ??=
      responseType === 'json' ? parseOrNull(responseText) : bytesOf({ content: responseText }).buffer;
    return this[slots].parsed;
  }

  open(method, address, isAsync = true) {
    idl.requireArguments('XMLHttpRequest.open', arguments.length, 'method', 'url');
    const state = this[slots];
    stop(state);
    Object.assign(state, {
      method: normalMethod(method),
      url: absoluteURL(`${address}`),
      isAsync,
      reply: null,
      parsed: undefined,
    });
    if (state.readyState !== OPENED) setState(this, OPENED);
  }

  // The simulated server reads no header, so only the state is checked.
  setRequestHeader() {
    requireOpened(this, 'setRequestHeader');
  }

  getResponseHeader(name) {
    return this[slots].reply === null ? null : network.headersOf(this[slots].reply).get(name);
  }

  getAllResponseHeaders() {
    return this[slots].reply === null ? '' : `content-type: ${this[slots].reply.type}\r\n`;
  }

  send(body = null) {
    requireOpened(this, 'send');
    const state = this[slots];
    const reply = network.replyTo(state.method, state.url);
    if (!state.isAsync) {
      sendAndWait(this, reply);
      return;
    }
    const hasBody = body !== null && state.method !== 'GET' && state.method !== 'HEAD';
    const exchange = { handles: [], size: hasBody ? (body.byteLength ?? `${body}`.length) : 0 };
    state.exchange = exchange;
    fireProgress(this, 'loadstart');
    if (exchange.size > 0) fireProgress(state.upload, 'loadstart');
    if (state.exchange !== exchange) return;
    exchange.handles.push(network.whenArrived('XMLHttpRequest', reply, () => receive(this, exchange, reply)));
    if (this.timeout > 0) {
      const expire = () => fail(this, 'timeout');
      exchange.handles.push(require('web/tasks').queueTimerTask('XMLHttpRequest timeout', this.timeout, expire));
    }
  }

  abort() {
    const state = this[slots];
    if (state.exchange !== null) fail(this, 'abort');
    if (state.readyState === DONE) Object.assign(state, { readyState: UNSENT, reply: null });
  }
}

defineHandlers(XMLHttpRequestUpload.prototype, PROGRESS_TYPES);
defineHandlers(XMLHttpRequest.prototype, [...PROGRESS_TYPES, 'readystatechange']);
idl.exposeSlots(XMLHttpRequest, ['readyState', 'upload']);
idl.defineConstants(XMLHttpRequest, { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE });
idl.defineLacking(XMLHttpRequest.prototype, 'XMLHttpRequest', ['responseXML', 'overrideMimeType()']);
idl.describeClass(XMLHttpRequest);
idl.describeClass(XMLHttpRequestUpload);

module.exports = { XMLHttpRequest };
