'use strict';
// What a page does with an exception or a rejection that nothing handled: an event, then a line in the console.

const { slots, requireArguments } = require('web/idl');
const { fire } = require('web/dispatch');
const { listenersOf } = require('web/listeners');
const { runAsHost } = require('web/callbacks');

let isReporting = false;

function printUncaught(prefix, error) {
  const { formatValue } = require('web/console-format');
  binding.noteUncaught(error);
  binding.write(2, `${prefix} ${formatValue(error)}\n`);
}

function summaryOf(error) {
  if (error instanceof Error) return Error.prototype.toString.call(error);
  return typeof error === 'object' && error !== null ? Object.prototype.toString.call(error) : String(error);
}

// Says whether a listener cancelled the event.
function fireErrorEvent(error) {
  const { ErrorEvent } = require('web/host-events');
  const event = new ErrorEvent('error', { cancelable: true, message: `Uncaught ${summaryOf(error)}` });
  const origin = binding.originOf(error);
  Object.assign(event[slots], { error, filename: origin.file, lineno: origin.line, colno: origin.column });
  isReporting = true;
  fire(globalThis, event);
  isReporting = false;
  return event.defaultPrevented;
}

// Chromium fires the event before the microtasks of the code that threw. An error listener's own throw fires none.
function reportException(error) {
  const hasListeners = !isReporting && listenersOf(globalThis, 'error').length > 0;
  if (!hasListeners || !fireErrorEvent(error)) printUncaught('Uncaught', error);
}

function reportError(error) {
  requireArguments('Window.reportError', arguments.length, 'error');
  reportException(error);
}

function fireRejectionEvent(type, promise, reason, cancelable) {
  const { PromiseRejectionEvent } = require('web/host-events');
  const event = new PromiseRejectionEvent(type, { cancelable, promise });
  event[slots].reason = reason;
  runAsHost(() => fire(globalThis, event));
  return event;
}

function unhandledRejection(promise, reason) {
  if (!fireRejectionEvent('unhandledrejection', promise, reason, true).defaultPrevented) {
    printUncaught('Uncaught (in promise)', reason);
  }
}

function rejectionHandled(promise, reason) {
  fireRejectionEvent('rejectionhandled', promise, reason, false);
}

module.exports = { reportException, reportError, unhandledRejection, rejectionHandled };
