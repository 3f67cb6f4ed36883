'use strict';

// How Node's process meets uncaught errors, and how it ends. The event loop calls these.

const process = require('core/process');

const THROWING_HANDLER_CODE = 7;

let capture = null;

function setUncaughtExceptionCaptureCallback(callback) {
  const errors = require('node/errors');
  if (callback !== null && typeof callback !== 'function') throw errors.invalidArgType('fn', ['Function', 'null'], callback);
  if (callback !== null && capture !== null) {
    const message = '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active';
    throw errors.codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  capture = callback;
}

function printFatal(error) {
  binding.noteUncaught(error);
  const isObject = error !== null && typeof error === 'object';
  binding.write(2, `${isObject ? require('node/inspect')(error) : `Uncaught ${String(error)}`}\n`);
}

function crash(error) {
  if (!process._exiting) {
    process.exitCode = 1;
    try {
      emitExit();
    } catch {
      // The first error is the one to report.
    }
  }
  printFatal(error);
  binding.exit('crashed', (process.exitCode ?? 1) & 255);
}

function reportException(error, origin = 'uncaughtException') {
  let handled;
  try {
    process.emit('uncaughtExceptionMonitor', error, origin);
    if (capture !== null) return void capture(error);
    handled = process.emit('uncaughtException', error, origin);
  } catch (second) {
    printFatal(second);
    binding.exit('crashed', THROWING_HANDLER_CODE);
  }
  if (!handled) crash(error);
}

function asError(reason) {
  if (reason !== null && typeof reason === 'object' && Object.hasOwn(reason, 'stack')) return reason;
  const error = new Error(
    'This error originated either by throwing inside of an async function without a catch block, or by rejecting a ' +
      'promise which was not handled with .catch(). The promise rejected with the reason ' +
      `"${require('core/type-errors').describe(reason)}".`,
  );
  error.code = 'ERR_UNHANDLED_REJECTION';
  error.name = 'UnhandledPromiseRejection';
  return error;
}

function unhandledRejection(promise, reason) {
  if (process.emit('unhandledRejection', reason, promise)) return;
  reportException(reason instanceof Error ? reason : asError(reason), 'unhandledRejection');
}

function rejectionHandled(promise) {
  if (process.emit('rejectionHandled', promise)) return;
  process.emitWarning('Promise rejection was handled asynchronously', 'PromiseRejectionHandledWarning');
}

function watchesExit() {
  return process.listenerCount('beforeExit') + process.listenerCount('exit') > 0;
}

function beforeExit() {
  process.emit('beforeExit', process.exitCode ?? 0);
}

function emitExit() {
  if (process._exiting) return;
  process._exiting = true;
  process.emit('exit', process.exitCode ?? 0);
}

function exit() {
  emitExit();
  binding.exit('exited', (process.exitCode ?? 0) & 255);
}

// The loop has run dry. unsettledCode is not 0 if the main module is still in a top-level await.
function finish(unsettledCode) {
  if (unsettledCode !== 0 && !process.exitCode) {
    binding.write(2, 'Warning: Detected unsettled top-level await\n');
    process.exitCode = unsettledCode;
  }
  try {
    emitExit();
  } catch (error) {
    reportException(error);
  }
  binding.checkpoint();
  binding.exit('done', (process.exitCode ?? 0) & 255);
}

module.exports = {
  reportException,
  unhandledRejection,
  rejectionHandled,
  watchesExit,
  beforeExit,
  exit,
  finish,
  setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: () => capture !== null,
};
