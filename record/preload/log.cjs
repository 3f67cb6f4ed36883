// The log: a file for each thread, with a line of JSON for each message. record/message.go declares the messages.
// Writes are synchronous, so that a crash or a signal loses nothing that was written.
'use strict';

const { fstatSync, openSync, readFileSync, writeSync } = require('node:fs');
const { threadId } = require('node:worker_threads');

// Built-ins are taken now, because fake timers and mocks replace them later.
const { parse, stringify } = JSON;
const { uptime } = process;

/** @type {{ stallMs: number, nodeOptions: string, plan?: import('./holds.cjs').Plan }} */
const settings = parse(readFileSync(`${__dirname}/settings.json`, 'utf8'));

// The time is in the name because a long command can use a process ID twice.
const path = `${__dirname}/${process.pid}-${threadId}-${Date.now()}.log`;
const file = openSync(path, 'a', 0o600);
let queued = '';

/** @returns {number} milliseconds since the process began */
const now = () => uptime() * 1000;

/** Keeps a message until the next write. @param {object} message */
function queue(message) {
  const line = stringify(message);
  queued += `${line}\n`;
}

function flush() {
  if (queued === '') return;
  const text = queued;
  queued = '';
  try {
    writeSync(file, text);
  } catch (_diskIsFull) {}
}

/** @param {object} message */
function write(message) {
  queue(message);
  flush();
}

/**
 * A hook or a listener that throws ends the process, and any call can throw where the stack is nearly full.
 * @param {Function} listener
 * @returns {(a?: any, b?: any, c?: any, d?: any) => void}
 */
const guarded = (listener) => (a, b, c, d) => {
  try {
    listener(a, b, c, d);
  } catch (_notTheProgramsFault) {}
};

/** @param {string} event @param {Function} listener */
const onProcess = (event, listener) => process.on(event, guarded(listener));

/** @param {string} channel @param {Function} listener */
const subscribe = (channel, listener) => require('node:diagnostics_channel').subscribe(channel, guarded(listener));

/**
 * Puts `around` in the way of calls of a method. A proxy keeps its name, its length and its promisified form.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, receiver: any, args: any[]) => any} around
 */
function intercept(owner, name, around) {
  // Unlike an assignment, Reflect.set does not throw for a member that is read-only.
  if (typeof owner[name] === 'function') Reflect.set(owner, name, new Proxy(owner[name], { apply: around }));
}

/**
 * Tells `observe` of each call of a method, once that has returned. The profile shows the time as that of the caller,
 * because record/blame.go looks through frames that are called passOn.
 * @param {any} owner
 * @param {string} name
 * @param {(args: any[], result: any) => void} observe
 */
function spy(owner, name, observe) {
  intercept(owner, name, function passOn(original, receiver, args) {
    const result = Reflect.apply(original, receiver, args);
    guarded(observe)(args, result);
    return result;
  });
}

/**
 * Without `bigint`, a pipe's status would stay in a buffer that realpathSync reads, which then follows no link.
 * @returns {string[]} what standard output and standard error are. A child that inherits them has the same.
 */
const consoleIdentity = () =>
  [1, 2].map((fd) => fstatSync(fd, { bigint: true })).map(({ dev, ino }) => `${dev}:${ino}`);

module.exports = {
  consoleIdentity,
  settings,
  path,
  now,
  queue,
  flush,
  write,
  guarded,
  onProcess,
  subscribe,
  intercept,
  spy,
};
