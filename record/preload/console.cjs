// Logs what is printed, the errors that nothing catches, and the processes that the user's code starts.
'use strict';

const { now, onProcess, subscribe, write } = require('./log.cjs');
const { capture } = require('./stacks.cjs');
const { noteJob, state } = require('./tracker.cjs');

const MAX_WRITES = 2000;
const MAX_LENGTH = 2000;
const FRAMES = 16;

/** @type {(() => void)[]} */
const onOutput = [];
let writes = 0;

/** @param {'stdout' | 'stderr'} name @param {any} stream */
function watch(name, stream) {
  /** @this {any} @param {any[]} args */
  function passOn(...args) {
    for (const listener of onOutput) listener();
    if (++writes === MAX_WRITES) write({ kind: 'omitted', atMs: now() });
    if (writes < MAX_WRITES && (typeof args[0] === 'string' || args[0] instanceof Uint8Array)) {
      const text =
        typeof args[0] === 'string'
          ? args[0].slice(0, MAX_LENGTH)
          : Buffer.from(args[0].subarray(0, MAX_LENGTH)).toString();
      const stack = capture(FRAMES, passOn);
      const id = stack.frames.length > 0 ? noteJob(stack) : 0;
      write({
        kind: 'output',
        stream: name,
        atMs: now(),
        text: args[0].length > MAX_LENGTH ? `${text}…\n` : text,
        stack,
        id,
      });
    }
    return Object.getPrototypeOf(stream).write.apply(this, args);
  }
  Object.defineProperty(stream, 'write', { value: passOn, writable: true, configurable: true });
}

// The streams are made on first use, and that must stay so: making one can change the mode of a terminal or a pipe.
for (const name of /** @type {const} */ (['stdout', 'stderr'])) {
  const descriptor = Object.getOwnPropertyDescriptor(process, name);
  if (!descriptor?.get) continue;
  let stream;
  Object.defineProperty(process, name, {
    ...descriptor,
    get() {
      if (!stream) {
        stream = descriptor.get.call(process);
        watch(name, stream);
      }
      return stream;
    },
  });
}

onProcess('uncaughtExceptionMonitor', (error) => {
  const text = error instanceof Error ? String(error.stack) : 'An error';
  write({ kind: 'error', atMs: now(), text: text.slice(0, 5 * MAX_LENGTH), id: noteJob() });
});

subscribe('child_process', (/** @type {any} */ { process: child }) => {
  const isUsers = state.current.origin !== undefined || capture(FRAMES).frames.length > 0;
  // This is called by the constructor, before the child has an ID.
  const { spawn } = Object.getPrototypeOf(child);
  Object.defineProperty(child, 'spawn', {
    configurable: true,
    writable: true,
    value(/** @type {any[]} */ ...args) {
      delete child.spawn;
      const result = spawn.apply(child, args);
      if (child.pid) write({ kind: 'spawn', pid: child.pid, isUsers });
      return result;
    },
  });
});

module.exports = { onOutput };
