// Times each turn. For a long one it logs two views, which the Go side joins: the profiler's, which sees native code
// and the collector but knows only functions, and the watchdog's, which has exact stacks and works in an endless loop.
'use strict';

const { existsSync, openSync, readSync } = require('node:fs');
const { Worker, isMainThread } = require('node:worker_threads');
const { currentGroup, onRequest } = require('./groups.cjs');
const { now, onProcess, path, settings, subscribe, write } = require('./log.cjs');
const profiler = require('./profiler.cjs');
const { capture, placeOf } = require('./stacks.cjs');
const { describeJob, dueMs, idleMs, noteJob, on, state, unrecorded } = require('./tracker.cjs');
const { describeGroup } = require('./work.cjs');

/** Reading the thread's times costs system calls, so a turn uses a reading that is up to this old. */
const READING_MS = settings.stallMs / 10;
/** A turn this long may never end, so it is logged as it goes. */
const ENDLESS_MS = 500;
const MAX_WAITERS = 8;
const FRAMES = 100;
const SCHEDULER = '/proc/thread-self/schedstat';

const cpuUsage = (process.threadCpuUsage ?? process.cpuUsage).bind(process);
const scheduler = existsSync(SCHEDULER) ? openSync(SCHEDULER, 'r') : undefined;
const schedulerText = Buffer.alloc(64);

/** @returns the time that this thread has run, and where the system tells, the time that it has waited for a core */
function readTimes() {
  const { user, system } = cpuUsage();
  const length = scheduler === undefined ? 0 : readSync(scheduler, schedulerText, 0, schedulerText.length, 0);
  const queuedNs = Number(schedulerText.latin1Slice(0, length).split(' ')[1]);
  return { atMs: now(), cpuMs: (user + system) / 1000, queuedMs: queuedNs / 1e6 };
}

let reading = readTimes();
/** This turn's stacks by place, and how often each was seen. @type {Map<string, { stack: object, count: number }>} */
let samples = new Map();
/** @type {import('./work.cjs').Group | undefined} */
let sampledGroup;
let loggedMs = 0;
/** The last stall, while the tasks that it held up are still coming in. */
let last;

/**
 * An interval that came due counts even if this turn then cleared it, so that it never runs late.
 * @param {import('./work.cjs').Work} work @param {number} endMs
 */
const isHeldInterval = (work, endMs) =>
  work.type === 'Interval' && work !== state.longest && Math.max(work.madeMs, state.turnStartMs) + work.delayMs < endMs;

/** @param {number} endMs */
function describeTurn(endMs) {
  const times = readTimes();
  return {
    atMs: state.turnStartMs,
    endMs,
    cpuMs: times.cpuMs - reading.cpuMs,
    queuedMs: Number.isNaN(times.queuedMs) ? undefined : times.queuedMs - reading.queuedMs,
    isHoldingInterval: [...state.live].some((work) => isHeldInterval(work, endMs)),
    isFirst: state.turnStartMs <= state.firstUserMs,
    samples: [...samples.values()],
  };
}

on.turnEnd.push(() => {
  const ms = state.lastMs - state.turnStartMs;
  if (last && (process._exiting || ms >= settings.stallMs)) logWaiters();
  if (ms >= settings.stallMs) {
    const group = sampledGroup ?? state.longest.group;
    const work = state.longest.describe(group);
    write({
      kind: 'stall',
      ...describeTurn(state.lastMs),
      work,
      nodes: profiler.take(state.turnStartMs, state.lastMs),
    });
    last = { startMs: state.turnStartMs, endMs: state.lastMs, group, idleMs: idleMs(), beats: 0, waiters: [] };
  } else if (loggedMs > 0) {
    write({ kind: 'stall' });
  }
  if (samples.size > 0) samples = new Map();
  sampledGroup = undefined;
  loggedMs = 0;
});

on.task.push((work, resource) => {
  if (state.lastMs - reading.atMs > READING_MS) reading = readTimes();
  if (last && work.isTimer() && work.isUsers() && dueMs(resource) < last.endMs) {
    addWaiter({ work: work.describe(), ms: last.endMs - Math.max(last.startMs, dueMs(resource)) });
  }
});

/** When this thread last sent a request for each path, in case it is also the server. @type {Map<string, number>} */
const sent = new Map();
for (const channel of ['undici:request:create', 'http.client.request.created']) {
  subscribe(channel, (/** @type {any} */ { request }) => {
    if (sent.size > 100) sent.clear();
    sent.set(request.path, now());
  });
}

onRequest.push((group, url) => {
  if (!last) return;
  const work = { group: describeGroup(group) };
  const sentMs = sent.get(url);
  if (sentMs !== undefined) {
    if (sentMs < last.endMs) addWaiter({ work, ms: last.endMs - Math.max(last.startMs, sentMs) });
  } else if (idleMs() - last.idleMs < 0.1 && group.source.socket !== last.group?.source.socket) {
    // The loop has not rested since, so this was waiting; but the system does not say since when.
    addWaiter({ work, ms: last.endMs - last.startMs, isBound: true });
  }
});

/** @param {object} waiter */
function addWaiter(waiter) {
  if (last.waiters.length < MAX_WAITERS) last.waiters.push(waiter);
}

function logWaiters() {
  if (last) write({ kind: 'waiters', holders: last.waiters });
  last = undefined;
}

on.beat.push(() => {
  // The first beat is itself overdue, and comes before the loop has polled.
  if (last && ++last.beats > 1) logWaiters();
  profiler.trim();
});
subscribe('tracing:net.server.listen:asyncEnd', () => write({ kind: 'listen', atMs: now() }));

/** Shared with the watchdog: how many samples were taken, whether it is asking for one, and whether it must stop. */
const signals = new Int32Array(new SharedArrayBuffer(12));

/** The watchdog interrupts the thread to call this, between any two steps of its code. @param {number} turn */
function sample(turn) {
  signals[0]++;
  if (turn !== state.turn) return;
  const stack = capture(FRAMES, sample);
  // The first frame is the watchdog's own expression.
  stack.above.shift();
  const place = stack.frames.length > 0 ? `${placeOf(stack.frames[0])} ${stack.above.at(-1)}` : '';
  const seen = samples.get(place) ?? { stack, count: 0 };
  seen.count++;
  samples.set(place, seen);
  if (place !== '') {
    sampledGroup = on.runnersTest() ?? currentGroup() ?? sampledGroup;
    // A long job belongs on the timeline even if it schedules and prints nothing.
    noteJob();
  }

  const nowMs = now();
  if (nowMs - Math.max(state.turnStartMs, loggedMs) < Math.max(ENDLESS_MS, (nowMs - state.turnStartMs) / 10)) return;
  loggedMs = nowMs;
  const job = describeJob();
  write({ kind: 'running', ...describeTurn(nowMs), ...job, work: { ...job.work, group: describeGroup(sampledGroup) } });
}

function startWatchdog() {
  // The program must not hear of this worker through process.on('worker'), which Node emits in a tick.
  const { nextTick } = process;
  process.nextTick = () => {};
  try {
    const workerData = { pulse: state.pulse, signals, log: path, stallMs: settings.stallMs };
    const options = { workerData, env: {}, execArgv: [], stdout: true, stderr: true };
    unrecorded(() => new Worker(`${__dirname}/watchdog.cjs`, options))
      .on('error', () => {})
      .unref();
  } finally {
    process.nextTick = nextTick;
  }
  // Node prints "Waiting for the debugger to disconnect" if it exits while the watchdog is connected.
  onProcess('exit', () => {
    Atomics.store(signals, 2, 1);
    Atomics.wait(signals, 1, 1, 1000);
  });
}

Object.assign(process[Symbol.for('runswhen')], { sample, retire: profiler.stop });
// The process that `node --test` starts its files from has no inspector, and none of the user's code.
if (profiler.start() && isMainThread) startWatchdog();
