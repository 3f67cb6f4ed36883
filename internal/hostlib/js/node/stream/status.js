'use strict';

// Questions about any stream, also one that only looks like Node's, such as an HTTP response.

const hasMethods = (value, ...names) => names.every((name) => typeof value?.[name] === 'function');

const hasReadableSide = (stream) => hasMethods(stream, 'pipe', 'on') && canRead(stream);
const hasWritableSide = (stream) => hasMethods(stream, 'write', 'on') && stream._writableState?.writable !== false;
const isStream = (value) => hasMethods(value, 'on', 'pipe') || hasMethods(value, 'on', 'write');
const isIterable = (value) => hasMethods(value, Symbol.asyncIterator) || hasMethods(value, Symbol.iterator);

function canRead(stream) {
  return stream._readableState ? stream._readableState.readable !== false : !hasMethods(stream, 'write');
}

function isDestroyed(stream) {
  return Boolean(stream.destroyed || stream._readableState?.destroyed || stream._writableState?.destroyed);
}

function isReadable(stream) {
  if (typeof stream?.readable !== 'boolean') return null;
  return hasReadableSide(stream) && stream.readable && !isDestroyed(stream);
}

function isWritable(stream) {
  if (typeof stream?.writable !== 'boolean') return null;
  return hasWritableSide(stream) && stream.writable && !isDestroyed(stream) && !stream.writableEnded;
}

function isFinished(stream) {
  return isDestroyed(stream) || !(isReadable(stream) || isWritable(stream));
}

function isErrored(stream) {
  return Boolean(stream?.errored);
}

function isDisturbed(stream) {
  return Boolean(stream?.readableDidRead || stream?.readableAborted);
}

module.exports = {
  hasReadableSide,
  hasWritableSide,
  isStream,
  isIterable,
  isDestroyed,
  isReadable,
  isWritable,
  isFinished,
  isErrored,
  isDisturbed,
};
