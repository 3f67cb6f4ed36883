'use strict';

// readable.pipe and readable.unpipe.

const { fail } = require('node/stream/lifecycle');
const nextTick = require('node/ticks')('a stream');

function pipe(source, destination, options) {
  const side = source._readableState;
  const removers = [];
  let isConnected = true;
  let hearsDrain = false;

  function listen(emitter, method, event, listener) {
    (emitter[method] ?? emitter.on).call(emitter, event, listener);
    removers.push(() => emitter.removeListener(event, listener));
  }

  const detach = () => source.unpipe(destination);

  function onDrain() {
    side.blockedBy.delete(destination);
    if (side.blockedBy.size === 0 && source.listenerCount('data') > 0) source.resume();
  }

  function waitForDrain() {
    if (!isConnected) return;
    side.blockedBy.add(destination);
    source.pause();
    if (!hearsDrain) listen(destination, 'on', 'drain', onDrain);
    hearsDrain = true;
  }

  function onUnpipe(from, receipt) {
    if (from !== source || receipt?.hasUnpiped !== false) return;
    receipt.hasUnpiped = true;
    isConnected = false;
    for (const remove of removers) remove();
    // The 'drain' that the source waits for will no longer be heard.
    if (side.blockedBy.has(destination) && destination._writableState?.needDrain !== false) onDrain();
  }

  function onData(chunk) {
    try {
      if (destination.write(chunk) === false) waitForDrain();
    } catch (error) {
      destination.destroy(error);
    }
  }

  // This listener must not count as the program's handling of the error.
  function onError(error) {
    detach();
    if (destination.listenerCount('error') > 0) return;
    const own = destination._writableState ?? destination._readableState;
    if (own && !own.errorEmitted) fail(destination, error);
    else destination.emit('error', error);
  }

  side.pipes.push(destination);
  const endsDestination = options?.end !== false && !destination._isStdio;
  const onEnd = endsDestination ? () => destination.end() : detach;
  if (side.endEmitted) nextTick(onEnd);
  else listen(source, 'once', 'end', onEnd);
  listen(destination, 'on', 'unpipe', onUnpipe);
  listen(source, 'on', 'data', onData);
  listen(destination, 'prependListener', 'error', onError);
  listen(destination, 'once', 'close', detach);
  listen(destination, 'once', 'finish', detach);

  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) waitForDrain();
  else if (!side.flowing) source.resume();
  return destination;
}

function unpipe(source, destination) {
  const { pipes } = source._readableState;
  const index = pipes.indexOf(destination);
  if (pipes.length === 0 || (destination && index < 0)) return source;
  const removed = destination ? pipes.splice(index, 1) : pipes.splice(0);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit('unpipe', source, { hasUnpiped: false });
  return source;
}

module.exports = { pipe, unpipe };
