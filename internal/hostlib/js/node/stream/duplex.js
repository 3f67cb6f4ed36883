'use strict';

const inherits = require('node/inherits');
const Stream = require('node/stream/base');
const { begin } = require('node/stream/lifecycle');
const ReadSide = require('node/stream/read-side');
const Readable = require('node/stream/readable');
const { adoptMethods } = require('node/stream/side');
const Writable = require('node/stream/writable');
const WriteSide = require('node/stream/write-side');

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  const settings = options ?? {};
  const readSide = new ReadSide(this, settings, 'readable');
  const writeSide = new WriteSide(this, settings, 'writable');
  if (settings.readable === false) Object.assign(readSide, { readable: false, ended: true, endEmitted: true });
  if (settings.writable === false)
    Object.assign(writeSide, { writable: false, ending: true, ended: true, finished: true });
  this._readableState = readSide;
  this._writableState = writeSide;
  this.allowHalfOpen = settings.allowHalfOpen !== false;
  adoptMethods(this, settings, ['read', 'write', 'writev', 'final', 'destroy', 'construct']);
  Stream.call(this, options);
  begin(this, settings, () => {
    if (readSide.needReadable) readSide.scheduleFill();
    writeSide.resume();
  });
}
inherits(Duplex, Readable);

for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (name === 'destroy' || !(name in Duplex.prototype)) Object.defineProperty(Duplex.prototype, name, property);
}

Duplex.from = (body) => require('node/stream/compose').duplexOf(body, 'body');

module.exports = Duplex;
