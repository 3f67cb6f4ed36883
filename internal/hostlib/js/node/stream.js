'use strict';

const { lacking } = require('node/lacking');
const promisify = require('node/promisify');
const Stream = require('node/stream/base');
const Duplex = require('node/stream/duplex');
const watch = require('node/stream/finished');
const { abandon, addAbortSignal } = require('node/stream/lifecycle');
const promises = require('node/stream/promises');
const Readable = require('node/stream/readable');
const { getDefaultHighWaterMark, setDefaultHighWaterMark } = require('node/stream/side');
const { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } = require('node/stream/status');
const { Transform, PassThrough } = require('node/stream/transform');
const Writable = require('node/stream/writable');

const finished = (...args) => watch(...args);
const pipeline = (...args) => require('node/stream/pipeline').pipeline(...args);
finished[promisify.custom] = promises.finished;
pipeline[promisify.custom] = promises.pipeline;

for (const Class of [Readable, Writable, Duplex])
  Object.assign(Class, lacking(`stream.${Class.name}`, 'fromWeb toWeb'));

module.exports = Object.assign(Stream, {
  Stream,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  finished,
  pipeline,
  promises,
  compose: (...parts) => require('node/stream/compose').compose(...parts),
  duplexPair: (options) => require('node/stream/compose').duplexPair(options),
  destroy: abandon,
  addAbortSignal,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
});
