// Stacks, cut down to the user's frames and what those called.
'use strict';

const { runInNewContext } = require('node:vm');
const { announce, isUsers } = require('./maps.cjs');

/**
 * A place in the code that Node ran, counted from 1, and where its function starts.
 * @typedef {{ file: string, line: number, column: number, name: string, startLine: number, startColumn: number,
 *   async?: boolean }} Frame
 */
/**
 * @typedef {object} Stack
 * @property {Frame[]} frames the user's frames, the innermost first
 * @property {string[]} above the names of the functions above those, the innermost first
 * @property {string} topFile the file of the innermost frame, which is empty for a built-in
 * @property {string} calleeFile the file of the function that the user's code called
 * @property {boolean} [isMatching] a regular expression is running
 */

const MAX_FRAMES = 8;
const HOOK_FILES = new Set(['node:internal/async_hooks', 'node:internal/promise_hooks']);

// An Error of another realm, so that the program's own Error and its source map support are never touched.
const { Error: RealmError, Object: RealmObject } = runInNewContext('({ Error, Object })');
RealmError.prepareStackTrace = (/** @type {Error} */ _error, /** @type {NodeJS.CallSite[]} */ sites) => sites;

/**
 * @param {number} limit how many frames to look at
 * @param {Function} below the frames from this function up are left out
 * @returns {Stack}
 */
function capture(limit, below) {
  const holder = new RealmObject();
  RealmError.stackTraceLimit = limit;
  RealmError.captureStackTrace(holder, below);
  /** @type {Stack} */
  const stack = { frames: [], above: [], topFile: '', calleeFile: '' };
  // While the program formats a stack of its own, V8 gives text.
  for (const site of Array.isArray(holder.stack) ? holder.stack : []) {
    const file = site.getFileName() ?? '';
    if (isUsers(file)) {
      if (stack.frames.length + stack.above.length === 0) stack.topFile = file;
      announce(file);
      if (stack.frames.push(frameOf(site, file)) === MAX_FRAMES) break;
    } else if (stack.frames.length === 0 && !HOOK_FILES.has(file) && !file.startsWith(__dirname)) {
      if (stack.above.push(site.getFunctionName() ?? '') === 1) stack.topFile = file;
      stack.calleeFile = file;
      if (file === '' && site.getTypeName() === 'RegExp') stack.isMatching = true;
    }
  }
  return stack;
}

/** @param {NodeJS.CallSite} site @param {string} file @returns {Frame} */
function frameOf(site, file) {
  return {
    file,
    line: site.getLineNumber() ?? 0,
    column: site.getColumnNumber() ?? 0,
    name: site.getFunctionName() ?? '',
    startLine: site.getEnclosingLineNumber() ?? 0,
    startColumn: site.getEnclosingColumnNumber() ?? 0,
    async: site.isAsync() || undefined,
  };
}

/** @param {Frame} frame @returns {string} the same for all places in one function */
const functionOf = (frame) => `${frame.startLine}:${frame.startColumn}:${frame.file}`;

/** @param {Frame} frame */
const placeOf = (frame) => `${frame.line}:${frame.column}:${frame.file}`;

module.exports = { capture, functionOf, placeOf };
