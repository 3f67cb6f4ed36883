'use strict';

// Turns each --request into a request to a server, and its answer into a note of the trace.

const { Buffer } = require('node/buffer');

const LONGEST_BODY_SHOWN = 200;

function withUsualHeaders(headers, port, body) {
  const has = (name) => headers.some(([given]) => given.toLowerCase() === name);
  const needsLength = body.length > 0 && !has('content-length') && !has('transfer-encoding');
  return [
    ...(has('host') ? [] : [['Host', `localhost:${port}`]]),
    ...headers,
    ...(needsLength ? [['Content-Length', `${body.length}`]] : []),
  ];
}

function reporter(input) {
  const title = `${input.method} ${input.path}, sent at ${Math.round(input.atMs)} ms,`;
  const chunks = [];
  let status;
  const now = () => `${Math.round(binding.now())} ms`;
  return {
    head(code, message) {
      status = `${code} ${message}`;
    },
    data: (bytes) => chunks.push(bytes),
    end() {
      const body = Buffer.concat(chunks).toString();
      const shown = body.length > LONGEST_BODY_SHOWN ? `${body.slice(0, LONGEST_BODY_SHOWN)}…` : body;
      binding.note(`${title} was answered at ${now()}: ${status}${shown === '' ? '' : `, ${shown}`}`, true);
    },
    reset: () => binding.note(`${title} was cut off at ${now()}, without a whole answer`, true),
  };
}

// Returns the request as it is sent, and the client that hears the answer.
module.exports = function fromInput(input, port) {
  const body = Buffer.from(input.body);
  return [
    { method: input.method, path: input.path, headers: withUsualHeaders(input.headers, port, body), body },
    reporter(input),
  ];
};
