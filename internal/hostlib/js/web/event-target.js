'use strict';

const { slots, isBrowser, failure, domError, requireArguments, wrongType, describeClass } = require('web/idl');
const { findListener, addListener, removeListener } = require('web/listeners');

function isCapturing(options) {
  return Boolean(typeof options === 'object' ? options?.capture : options);
}

// So that scrolling need not wait for them, these listeners cannot cancel unless they ask to.
function isPassiveByDefault(target, type) {
  if (!isBrowser || !['touchstart', 'touchmove', 'wheel', 'mousewheel'].includes(type)) return false;
  return [globalThis, document, document.documentElement, document.body].includes(target);
}

function checkSignal(signal) {
  if (signal instanceof require('web/abort').AbortSignal) return;
  if (!isBrowser) throw require('node/errors').invalidArgType('options.signal', 'AbortSignal', signal);
  const reason =
    "Failed to read the 'signal' property from 'AddEventListenerOptions': Failed to convert value to 'AbortSignal'.";
  throw new TypeError(failure('EventTarget.addEventListener', reason));
}

function alreadyDispatching(type) {
  if (isBrowser) {
    return domError(
      'InvalidStateError',
      failure('EventTarget.dispatchEvent', 'The event is already being dispatched.'),
    );
  }
  const message = `The event "${type}" is already being dispatched`;
  return require('node/errors').codedError(Error, 'ERR_EVENT_RECURSION', message);
}

// A bare addEventListener(…) in a page has no receiver, and means the window.
class EventTarget {
  addEventListener(type, callback, options = undefined) {
    const place = 'EventTarget.addEventListener';
    requireArguments(place, arguments.length, 'type', 'listener');
    const { once, passive, signal } = typeof options === 'object' && options !== null ? options : {};
    const capture = isCapturing(options);
    if (signal !== undefined) checkSignal(signal);
    if (callback === null || callback === undefined) return;
    if (typeof callback !== 'function' && typeof callback !== 'object') {
      throw wrongType(place, 2, isBrowser ? 'Object' : 'EventListener', 'listener', callback);
    }

    const target = this ?? globalThis;
    if (signal?.aborted || findListener(target, `${type}`, callback, capture) !== undefined) return;
    const listener = { type: `${type}`, callback, capture, once: Boolean(once), passive: Boolean(passive ?? isPassiveByDefault(target, type)) };
    addListener(target, listener);
    if (signal !== undefined) require('web/abort').whenAborted(signal, () => removeListener(target, listener));
  }

  removeEventListener(type, callback, options = undefined) {
    requireArguments('EventTarget.removeEventListener', arguments.length, 'type', 'listener');
    const target = this ?? globalThis;
    const listener = findListener(target, `${type}`, callback, isCapturing(options));
    if (listener !== undefined) removeListener(target, listener);
  }

  dispatchEvent(event) {
    const place = 'EventTarget.dispatchEvent';
    requireArguments(place, arguments.length, 'event');
    if (!(event instanceof require('web/event').Event)) throw wrongType(place, 1, 'Event', 'event', event);
    if (event[slots].path.length > 0) throw alreadyDispatching(event.type);
    event[slots].isTrusted = false;
    return require('web/dispatch').dispatch(this ?? globalThis, event);
  }
}

describeClass(EventTarget);

module.exports = { EventTarget };
