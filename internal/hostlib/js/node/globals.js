'use strict';

// Node's globals that belong to no module of ours: its name for the global object, navigator, and the classes that a trace lacks.

const { lacking } = require('node/lacking');

module.exports = {
  global: globalThis,
  navigator: { hardwareConcurrency: 4, language: 'en-US', languages: ['en-US'], platform: 'linux', userAgent: 'Node.js/24' },
  ...lacking(
    'globalThis',
    `Blob BroadcastChannel ByteLengthQueuingStrategy CloseEvent CompressionStream CountQueuingStrategy CryptoKey
    DecompressionStream File ReadableStream TextDecoderStream TextEncoderStream TransformStream URLPattern WebSocket
    WritableStream ReadableStreamDefaultReader WritableStreamDefaultWriter Crypto SubtleCrypto Navigator`,
  ),
};
Object.assign(module.exports.ReadableStream, lacking('ReadableStream', 'from'));
