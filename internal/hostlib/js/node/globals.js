'use strict';

// Node's globals that belong to no module of ours: its name for the global object, and the classes that a trace lacks.

const { lacking } = require('node/lacking');

module.exports = {
  global: globalThis,
  ...lacking('globalThis', 'Blob File ReadableStream WritableStream TransformStream WebSocket'),
};
