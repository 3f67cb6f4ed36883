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
  this.on('data', (chunk) => {
    if (destination.write(chunk) === false) this.pause?.();
  });
  destination.on('drain', () => this.resume?.());
  if (options?.end !== false && !destination._isStdio) this.once('end', () => destination.end());
  destination.emit('pipe', this);
  return destination;
};

module.exports = Stream;
