// The operations that a search for races can hold back. Each is made late only as a busy machine or a slow network
// could make it: what Node answers at once is never delayed, and a stream keeps its order.
'use strict';

const { ChildProcess } = require('node:child_process');
const crypto = require('node:crypto');
const dns = require('node:dns');
const fs = require('node:fs');
const { Socket } = require('node:net');
const zlib = require('node:zlib');
const { begin, disqualify, end, hold, plan } = require('./holds.cjs');
const { intercept, onProcess } = require('./log.cjs');
const { state } = require('./tracker.cjs');

/** @typedef {import('./holds.cjs').Operation} Operation */

const { apply } = Reflect;
/** True within a call that is itself an operation: appendFile calls writeFile, which calls open. */
let isInside = false;

/** @param {Function} original @param {any} receiver @param {any[]} args */
function callInside(original, receiver, args) {
  isInside = true;
  try {
    return apply(original, receiver, args);
  } finally {
    isInside = false;
  }
}

/** Node reads options during the call, so the program may change them afterwards. @param {any} value */
function snapshot(value) {
  if (Array.isArray(value)) return [...value];
  return value?.constructor?.name === 'Object' && !value[Symbol.iterator] && !value[Symbol.asyncIterator]
    ? { ...value }
    : value;
}

/**
 * Runs an operation, with its start or its end held back where the plan says so.
 * @param {Operation} operation
 * @param {boolean} canStartLate
 * @param {any[]} args
 * @param {(args: any[], settle: (deliver: () => void) => void) => any} start calls `settle` when Node has the result
 * @param {(error: unknown) => void} fail is for an error that a late start throws
 */
function perform(operation, canStartLate, args, start, fail) {
  const startsLate = operation.isChosen && plan.side === 'start' && canStartLate;
  // An abort is heard at once, however slow the work is.
  const signal = args.find((arg) => arg?.signal?.addEventListener)?.signal;
  const holdUnlessAborted = (/** @type {() => void} */ proceed) => {
    if (signal?.aborted) return proceed();
    const release = hold(operation, () => {
      signal?.removeEventListener('abort', release);
      proceed();
    });
    signal?.addEventListener('abort', release);
  };
  const run = (/** @type {any[]} */ actual) => {
    const { turn } = state;
    const settle = (/** @type {() => void} */ deliver) => {
      const finish = () => {
        end(operation);
        deliver();
      };
      if (state.turn === turn) {
        disqualify(operation);
        deliver();
      } else if (operation.isChosen && !startsLate) holdUnlessAborted(finish);
      else finish();
    };
    try {
      return start(actual, settle);
    } catch (error) {
      disqualify(operation);
      if (!startsLate) throw error;
      return fail(error);
    }
  };
  if (!startsLate) return run(args);
  const copies = args.map(snapshot);
  return holdUnlessAborted(() => run(copies));
}

/** @param {any} owner @param {string[]} names @param {boolean} canStartLate */
function withCallback(owner, names, canStartLate) {
  for (const name of names) {
    intercept(owner, name, function call(original, receiver, args) {
      const callback = args.at(-1);
      const operation = isInside || typeof callback !== 'function' ? undefined : begin(name, call);
      if (!operation) return apply(original, receiver, args);
      const start = (/** @type {any[]} */ actual, /** @type {Function} */ settle) =>
        callInside(
          original,
          receiver,
          actual.with(-1, (/** @type {any[]} */ ...results) => settle(() => callback(...results))),
        );
      return perform(operation, canStartLate, args, start, callback);
    });
  }
}

/** @param {any} owner @param {string[]} names @param {boolean} canStartLate @param {(value: any) => void} [inspect] */
function withPromise(owner, names, canStartLate, inspect) {
  for (const name of names) {
    intercept(owner, name, function call(original, receiver, args) {
      const operation = isInside ? undefined : begin(name, call);
      if (!operation) return apply(original, receiver, args);
      const { promise, resolve, reject } = Promise.withResolvers();
      const start = (/** @type {any[]} */ actual, /** @type {Function} */ settle) =>
        callInside(original, receiver, actual).then(
          (/** @type {any} */ value) => {
            inspect?.(value);
            settle(() => resolve(value));
          },
          (/** @type {unknown} */ error) => settle(() => reject(error)),
        );
      // A file handle waits for the work that has begun on it before it closes, so that work must begin now.
      perform(operation, canStartLate && typeof args[0]?.fd !== 'number', args, start, reject);
      return promise;
    });
  }
}

let hasSeenHandle = false;
/** The class of file handles is not exported. @param {any} value */
function watchFileHandles(value) {
  if (hasSeenHandle || value?.constructor?.name !== 'FileHandle') return;
  hasSeenHandle = true;
  const names = ['read', 'readFile', 'write', 'writeFile', 'appendFile', 'stat', 'sync', 'truncate'];
  withPromise(Object.getPrototypeOf(value), names, false);
}

/** The functions that have a blocking twin are those that do their work in the thread pool. @param {any} module */
const twinned = (module) => Object.keys(module).filter((name) => `${name}Sync` in module && name !== 'glob');

// A pool of one thread does its work in order.
if (process.env.UV_THREADPOOL_SIZE !== '1') {
  withCallback(fs, twinned(fs), true);
  withPromise(fs.promises, twinned(fs), true, watchFileHandles);
  // These copy their input during the call, so only their end can be late.
  withCallback(zlib, twinned(zlib), false);
  withCallback(crypto, [...twinned(crypto), 'randomBytes', 'sign', 'verify'], false);
  const subtle = ['digest', 'encrypt', 'decrypt', 'sign', 'verify', 'deriveBits', 'deriveKey', 'generateKey'];
  withPromise(Object.getPrototypeOf(crypto.subtle), subtle, false);
  const lookUps = Object.keys(dns.promises).filter((name) => /^(lookup|resolve|reverse)/.test(name));
  withCallback(dns, lookUps, false);
  withPromise(dns.promises, lookUps, false);
}
withPromise(globalThis, ['fetch'], true);

/**
 * Makes a gate for what arrives from outside. The first arrival ends the operation, or is held, and the rest queue behind it.
 * @param {Operation} operation @param {boolean} isHeld
 */
function gateFor(operation, isHeld) {
  /** @type {(() => void)[]} */
  const behind = [];
  const gate = {
    isOpen: false,
    /** @param {() => void} deliver */
    pass(deliver) {
      if (gate.isOpen) return deliver();
      if (behind.push(deliver) > 1) return;
      const open = () => {
        gate.isOpen = true;
        end(operation);
        for (const waiting of behind) waiting();
      };
      if (isHeld) hold(operation, open);
      else open();
    },
  };
  return gate;
}

/** @type {WeakMap<object, ReturnType<typeof gateFor> | undefined>} */
const gates = new WeakMap();

intercept(Socket.prototype, 'push', (original, socket, args) => {
  const gate = gates.get(socket);
  if (!gate || gate.isOpen) return apply(original, socket, args);
  gate.pass(() => socket.destroyed || apply(original, socket, args));
  return true;
});

// A client's connecting, and each later write after an answer, waits for a reply.
for (const name of ['connect', '_writeGeneric']) {
  intercept(Socket.prototype, name, function call(original, socket, args) {
    const awaitsReply = name === 'connect' || gates.get(socket)?.isOpen;
    const operation = awaitsReply && !isInside ? begin('reply', call) : undefined;
    if (operation) gates.set(socket, gateFor(operation, operation.isChosen));
    return apply(original, socket, args);
  });
}

/** A way to signal each child that is stopped, so that none stays so. @type {Set<(name: string) => void>} */
const stopped = new Set();
onProcess('exit', () => {
  for (const signal of stopped) signal('SIGCONT');
});

intercept(ChildProcess.prototype, 'spawn', function call(original, child, args) {
  const result = apply(original, child, args);
  const operation = child.pid ? begin('child process', call) : undefined;
  if (!operation) return result;
  // A child that starts late is one that the system does not schedule for a while.
  if (operation.isChosen && plan.side === 'start' && process.platform !== 'win32') {
    const signal = (/** @type {string} */ name) => child._handle?.kill(require('node:os').constants.signals[name]);
    signal('SIGSTOP');
    stopped.add(signal);
    hold(operation, () => stopped.delete(signal) && signal('SIGCONT'));
    child.once('exit', () => end(operation));
    return result;
  }
  const gate = gateFor(operation, operation.isChosen);
  for (const stream of [child.stdout, child.stderr]) if (stream) gates.set(stream, gate);
  intercept(child._handle, 'onexit', (onExit, handle, status) => gate.pass(() => apply(onExit, handle, status)));
  return result;
});
