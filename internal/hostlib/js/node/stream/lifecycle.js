'use strict';

// The start and end of a stream's life: _construct, destroy, and the 'error' and 'close' events.

const { abortError } = require('node/errors');
const { validateAbortSignal } = require('node/validate');
const errors = require('node/stream/errors');
const nextTick = require('node/ticks')('a stream');

// Where destroy() was called before _construct had finished: what is left to do.
const pendingTeardown = Symbol('pendingTeardown');

function sidesOf(stream) {
  return [stream._writableState, stream._readableState].filter(Boolean);
}

function setOnSides(stream, field, value) {
  for (const side of sidesOf(stream)) side[field] = value;
}

function recordError(stream, error) {
  if (error) for (const side of sidesOf(stream)) side.errored ||= error;
}

function emitError(stream, error) {
  if (sidesOf(stream).some((side) => side.errorEmitted)) return;
  setOnSides(stream, 'errorEmitted', true);
  stream.emit('error', error);
}

function emitErrorAndClose(stream, error) {
  if (error) emitError(stream, error);
  setOnSides(stream, 'closeEmitted', true);
  if (sidesOf(stream).some((side) => side.emitClose)) stream.emit('close');
}

function tearDown(stream, cause, callback) {
  const done = (error) => {
    if (sidesOf(stream)[0].closed) return;
    recordError(stream, error);
    setOnSides(stream, 'closed', true);
    if (typeof callback === 'function') callback(error);
    nextTick(emitErrorAndClose, stream, error);
  };
  try {
    stream._destroy(cause || null, done);
  } catch (error) {
    done(error);
  }
}

function destroy(error, callback) {
  const sides = sidesOf(this);
  if (sides.some((side) => side.destroyed)) {
    if (typeof callback === 'function') callback();
    return this;
  }
  recordError(this, error);
  setOnSides(this, 'destroyed', true);
  if (sides[0].constructed) tearDown(this, error, callback);
  else this[pendingTeardown] = (constructError) => tearDown(this, error ?? constructError, callback);
  return this;
}

// Reports an error that the stream ran into.
function fail(stream, error, isSync) {
  const sides = sidesOf(stream);
  if (sides.some((side) => side.destroyed)) return;
  if (sides.some((side) => side.autoDestroy)) {
    stream.destroy(error);
    return;
  }
  recordError(stream, error);
  if (isSync) nextTick(emitError, stream, error);
  else emitError(stream, error);
}

function runConstruct(stream, onReady) {
  const done = (error) => {
    if (sidesOf(stream)[0].constructed) return fail(stream, error ?? errors.multipleCallback());
    setOnSides(stream, 'constructed', true);
    if (stream[pendingTeardown]) return stream[pendingTeardown](error);
    return error ? fail(stream, error, true) : onReady();
  };
  try {
    stream._construct((error) => nextTick(done, error));
  } catch (error) {
    nextTick(done, error);
  }
}

// The last step of every stream's constructor. `onReady` resumes the work that waited for _construct.
function begin(stream, options, onReady) {
  if (options.signal) addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== 'function') return;
  setOnSides(stream, 'constructed', false);
  nextTick(runConstruct, stream, onReady);
}

// Calls the listener when the signal aborts. Returns a function that stops listening.
function onAbort(signal, listener) {
  signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

function addAbortSignal(signal, stream) {
  validateAbortSignal(signal ?? null, 'signal');
  const abort = () => stream.destroy(abortError(signal.reason));
  if (signal.aborted) abort();
  else require('node/stream/finished')(stream, onAbort(signal, abort));
  return stream;
}

// Destroys a stream that its consumer has given up on.
function abandon(stream, error) {
  const { isDestroyed, isFinished } = require('node/stream/status');
  if (isDestroyed(stream)) return;
  stream.destroy?.(error || (isFinished(stream) ? error : abortError()));
}

const lifeMethods = {
  destroy,
  _destroy(error, callback) {
    callback(error);
  },
};

module.exports = { lifeMethods, begin, fail, abandon, onAbort, addAbortSignal };
