// How a thread ends, or why it does not: what still waits, what holds it, and what an exit cuts off.
'use strict';

const fs = require('node:fs');
const { logSeries, onProgress, stillWaiting } = require('./awaits.cjs');
const { onOutput } = require('./console.cjs');
const { now, onProcess, spy, write } = require('./log.cjs');
const { capture, placeOf } = require('./stacks.cjs');
const { on, own, state } = require('./tracker.cjs');
const { workOf } = require('./work.cjs');

/** @typedef {import('./work.cjs').Work} Work */

/** A signal gives no chance to look around, so a thread that has been quiet this long logs what holds it. */
const QUIET_MS = 400;
const MAX_LISTED = 100;
const FRAMES = 16;

/** When the program last did something that shows: printed, handled I/O, changed a file, or went on after a wait. */
let lastWorkMs = 0;
/** The timers from before then that have fired since, to no effect. @type {{ work: object, ms: number }[]} */
let leftovers = [];
let lastTickMs = 0;
/** What the log says holds the thread, or nothing while it is at work. @type {string | undefined} */
let logged;
let hasRunOut = false;
let hasCrashed = false;
/** The timers whose firing has led to output, by `choreOf`. @type {Set<string>} */
const chores = new Set();

/** @param {Work} timer @returns {string} the same for each round of an interval, or of a timer that sets itself again */
const choreOf = (timer) => `${timer.delayMs} ${placeOf(timer.origin.frames[0])}`;

function noteWork() {
  if (hasRunOut) return;
  lastWorkMs = state.isLight ? state.lastMs : now();
  if (leftovers.length > 0) leftovers = [];
  if (logged !== undefined) write({ kind: 'busy', atMs: lastWorkMs });
  logged = undefined;
}

function noteOutput() {
  if (state.current.chore && chores.size < MAX_LISTED) chores.add(state.current.chore);
  noteWork();
}
onOutput.push(noteOutput);
// This is called for every await, and one reading of the clock for each turn is enough.
let progressTurn = 0;
onProgress.push(() => {
  if (progressTurn !== state.turn || state.current.stack) noteWork();
  progressTurn = state.turn;
});
for (const name of ['writeFile', 'appendFile', 'write', 'rename', 'copyFile', 'mkdir', 'unlink', 'rm']) {
  spy(fs, `${name}Sync`, noteOutput);
}

on.task.push((work, resource) => {
  if (work.delayMs > QUIET_MS && work.isUsers()) work.chore = choreOf(work);
  if (work === own || (work.isTimer() && !resource.hasRef())) return;
  hasRunOut = false;
  if (work.type === 'SIGNALWRAP') write({ kind: 'signal', atMs: state.lastMs });
  if (!work.isTimer() && work.type !== 'Immediate') {
    noteWork();
  } else if (work.type === 'Timeout' && work.stack && work.origin && isLeftOver(work)) {
    const ms = state.lastMs - Math.max(lastWorkMs, lastTickMs);
    if (ms > QUIET_MS && leftovers.length < MAX_LISTED) leftovers.push({ work: work.describe(), ms });
  } else if (work.isTimer()) {
    // An interval or a chain of timers that ends by itself was meant to run that long.
    lastTickMs = state.lastMs;
  }
});

/** @param {Work} work */
function holds(work) {
  const resource = work.resource?.deref();
  const handle = resource?.handle ?? resource;
  if (work.isOver() || work.isAccepted || !handle.hasRef?.()) return false;
  // An open stream, such as standard output, holds the process only while it is being read.
  return !/^(TCP|PIPE|TTY)WRAP$/.test(work.type) || handle.reading === true;
}

/** @param {Work} timer */
function isLeftOver(timer) {
  if (timer.madeMs >= lastWorkMs || timer.madeMs < state.lightUntilMs) return false;
  if (state.lastMs - lastWorkMs < QUIET_MS) return true;
  // Where something else holds the thread, a timer may be what ends that: `setTimeout(() => server.close(), 5000)`.
  for (const work of state.live) if (work.type !== 'Timeout' && holds(work)) return false;
  return true;
}

const describeWaiting = () =>
  stillWaiting()
    .slice(0, MAX_LISTED)
    .map(({ work, waiters, turn }) => ({
      stack: work.origin,
      isTest: work.group?.kind === 'test',
      isNew: turn === state.turn,
      hasResumed: work.next?.hasResumed,
      waiters: waiters.map((waiter) => waiter.origin.frames[0]),
    }));

on.beat.push(() => {
  if (state.lastMs - lastWorkMs < QUIET_MS) return;
  let holders = [...state.live].filter(holds).slice(0, MAX_LISTED);
  // Between two rounds of `setInterval(report, 5000)`, the work is not done.
  if (holders.some((work) => work.isTimer() && chores.has(choreOf(work))))
    holders = holders.filter((work) => work.type.endsWith('SERVERWRAP'));
  const summary = holders.map((work) => placeOf(work.origin.frames[0])).join();
  if (summary === logged) return;
  logged = summary;
  const timers = [...state.live].filter((work) => work.isTimer());
  const describe = (/** @type {Work} */ work) => ({ work: work.describe(), isInput: work.resource?.deref()?.fd === 0 });
  write({
    kind: 'quiet',
    atMs: now(),
    sinceMs: lastWorkMs,
    count: process._getActiveRequests().length + timers.length,
    holders: holders.map(describe),
    waiting: describeWaiting(),
  });
});

/** A stream opens its file in a later tick, so it can hold data while no request is under way. @type {Map<any, object>} */
const fileStreams = new Map();
/** What is piped into each. @type {WeakMap<object, any>} */
const feeders = new WeakMap();
spy(fs, 'createWriteStream', function create(_args, stream) {
  if (fileStreams.size >= MAX_LISTED) return;
  fileStreams.set(stream, capture(FRAMES, create));
  stream.once('pipe', (/** @type {object} */ feeder) => feeders.set(stream, feeder));
});
on.beat.push(() => {
  for (const stream of fileStreams.keys()) if (stream.destroyed) fileStreams.delete(stream);
});

/** A fetch makes no request of Node's until some ticks later. @type {{ turn: number, stack: object, promise: object } | undefined} */
let lastFetch;
spy(globalThis, 'fetch', function call(_args, promise) {
  if (!state.isLight) lastFetch = { turn: state.turn, stack: capture(FRAMES, call), promise };
});

function unfinished() {
  const begun = new Set([...process._getActiveRequests().map(workOf), ...state.fileRequests]);
  const requests = [...begun].filter((work) => work?.stack && work.origin && !work.hasRun);
  // A socket, too, begins to connect only in a later tick.
  const isConnecting = (/** @type {Work} */ work) =>
    work.type === 'TCPWRAP' && work.isUsers() && work.madeMs >= state.turnStartMs && work.resource?.deref()?.hasRef();
  const lost = [...requests, ...[...state.live].filter(isConnecting)].map((work) => ({
    work: work.describe(),
    name: work.stack.above.find((name) => name !== ''),
  }));
  // One with a bad URL fails within its turn.
  if (lastFetch?.turn === state.turn && require('node:util').inspect(lastFetch.promise).includes('<pending>'))
    lost.push({ work: { type: 'fetch', stack: lastFetch.stack, isUsers: true } });
  for (const [stream, stack] of fileStreams) {
    // `gzip.pipe(file); gzip.end(text)` has given the file nothing yet.
    const feeder = feeders.get(stream);
    const isComing = stream.pending || requests.length > 0 || (feeder?._transform && feeder.writableLength > 0);
    const isFed = stream.listenerCount('unpipe') > 0 && !stream.writableEnded && isComing;
    if (!stream.destroyed && (stream.writableLength > 0 || isFed))
      lost.unshift({ work: { type: 'WriteStream', stack, isUsers: true } });
  }
  return lost.slice(0, MAX_LISTED);
}

onProcess('uncaughtExceptionMonitor', () => {
  hasCrashed = process.listenerCount('uncaughtException') === 0 && !process.hasUncaughtExceptionCaptureCallback();
});
onProcess('beforeExit', () => {
  if (!hasRunOut && leftovers.length > 0) write({ kind: 'leftovers', holders: leftovers });
  leftovers = [];
  hasRunOut = true;
});

onProcess('exit', function exit(exitCode) {
  logSeries(true);
  const stack = capture(FRAMES, exit);
  if (hasCrashed) {
    write({ kind: 'end', text: 'error' });
  } else if (stack.above.includes('exit') && !hasRunOut) {
    write({ kind: 'end', text: 'exit', exitCode, stack, lost: unfinished(), waiting: describeWaiting() });
  } else {
    write({ kind: 'end', text: 'done', waiting: describeWaiting() });
  }
});
