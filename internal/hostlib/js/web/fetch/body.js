'use strict';
// The body of a Request or a Response. Its slots hold `content`: a string, a Uint8Array, or null for none.

const { slots, isBrowser, worded, exposeSlots, defineLacking } = require('web/idl');

const codec = () => require('node/text-codec');

const BOUNDARY = '----runswhen';

function encodeMultipart(data) {
  const part = ([name, value]) => `--${BOUNDARY}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`;
  return `${Array.from(data, part).join('')}--${BOUNDARY}--\r\n`;
}

// Gives [content, type] for what a program passes as a body.
function extract(body) {
  if (body instanceof ArrayBuffer) return [new Uint8Array(body.slice(0))];
  if (ArrayBuffer.isView(body)) return [new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice()];
  switch (body[Symbol.toStringTag]) {
    case 'URLSearchParams':
      return [`${body}`, 'application/x-www-form-urlencoded;charset=UTF-8'];
    case 'FormData':
      return [encodeMultipart(body), `multipart/form-data; boundary=${BOUNDARY}`];
    default:
      return [`${body}`, 'text/plain;charset=UTF-8'];
  }
}

function setBody(state, body) {
  if (body === null || body === undefined) return;
  const [content, type] = typeof body === 'string' ? [body, 'text/plain;charset=UTF-8'] : extract(body);
  state.content = content;
  state.fields = body[Symbol.toStringTag] === 'FormData' ? Array.from(body) : undefined;
  if (type !== undefined && !state.headers.has('content-type')) state.headers.set('content-type', type);
}

function textOf({ content }) {
  return content instanceof Uint8Array ? new (codec().TextDecoder)().decode(content) : (content ?? '');
}

function bytesOf({ content }) {
  return content instanceof Uint8Array ? content.slice() : new (codec().TextEncoder)().encode(content ?? '');
}

function formDataOf(state) {
  const { FormData } = require('web/fetch/form-data');
  const URLSearchParams = require('node/search-params');
  const data = new FormData();
  for (const [name, value] of state.fields ?? new URLSearchParams(textOf(state))) data.append(name, value);
  return data;
}

// Node reads a body that it already holds in two microtasks. One from the network arrives at any time, and
// one that the program's own server is still sending has `readers`, which it calls at its end.
function whenRead(state, label, steps) {
  if (state.readers) state.readers.push(steps);
  else if (state.isFromNetwork) require('web/tasks').queueIO(label, 1, steps);
  else if (state.content === null) steps();
  else if (isBrowser) require('web/tasks').queueTask('bodies', label, steps);
  else binding.queueMicrotask(label, () => binding.queueMicrotask(label, steps));
}

function consume(holder, method, convert) {
  const state = holder[slots];
  const place = `${holder[Symbol.toStringTag]}.${method}`;
  return new Promise((resolve, reject) => {
    if (state.bodyUsed) {
      throw new TypeError(worded(place, 'body stream already read', 'Body is unusable: Body has already been read'));
    }
    state.bodyUsed = state.content !== null;
    whenRead(state, place, () => {
      try {
        if (state.isFromNetwork) state.signal.throwIfAborted();
        if (state.failure) throw state.failure;
        resolve(convert(state));
      } catch (error) {
        reject(error);
      }
    });
  });
}

const READERS = {
  text: textOf,
  json: (state) => JSON.parse(textOf(state)),
  bytes: bytesOf,
  arrayBuffer: (state) => bytesOf(state).buffer,
  formData: formDataOf,
};

function addBodyMembers(Class) {
  for (const [method, convert] of Object.entries(READERS)) {
    Class.prototype[method] = function read() {
      return consume(this, method, convert);
    };
  }
  exposeSlots(Class, ['bodyUsed']);
  defineLacking(Class.prototype, Class.name, ['body', 'blob()']);
}

module.exports = { setBody, addBodyMembers, textOf, bytesOf };
