'use strict';

// Stream, the class that every stream inherits from. The stream classes are functions, because
// packages extend them with `Readable.call(this)`.

const EventEmitter = require('node/events');
const inherits = require('node/inherits');

function Stream(options) {
  EventEmitter.call(this, options);
}
inherits(Stream, EventEmitter);

// Piping for a bare Stream that emits 'data' by itself. Readable has its own.
Stream.prototype.pipe = function pipe(destination, options) {
  const added = [];
  const listen = (emitter, event, listener) => added.push([emitter.on(event, listener), event, listener]);
  const disconnect = () => {
    for (const [emitter, event, listener] of added) emitter.removeListener(event, listener);
  };
  listen(this, 'data', (chunk) => destination.writable && destination.write(chunk) === false && this.pause?.());
  listen(destination, 'drain', () => this.readable && this.resume?.());
  if (options?.end !== false && !destination._isStdio) {
    listen(this, 'end', () => destination.end());
    listen(this, 'close', () => destination.destroy?.());
  }
  listen(this, 'end', disconnect);
  listen(this, 'close', disconnect);
  listen(destination, 'close', disconnect);
  destination.emit('pipe', this);
  return destination;
};

module.exports = Stream;
