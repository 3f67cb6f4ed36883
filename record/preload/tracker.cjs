// Follows each callback from where it was scheduled to where it runs.
// A *job* is one callback. A *turn* is a task with the ticks and microtasks that follow it.
// Under heavy traffic it goes *light*: it sees only tasks, which is enough to time each turn.
'use strict';

const { AsyncResource, createHook, executionAsyncResource } = require('node:async_hooks');
const { existsSync } = require('node:fs');
const { setInterval } = require('node:timers');
const { promiseHooks } = require('node:v8');
const { threadId } = require('node:worker_threads');
const { spend } = require('./budget.cjs');
const { consoleIdentity, flush, guarded, now, onProcess, queue, settings, write } = require('./log.cjs');
const { capture } = require('./stacks.cjs');
const { Work, stamp, workOf } = require('./work.cjs');

const BEAT_MS = 50;
const MAX_JOBS = 4000;
/** Traffic is heavy with this many tasks in a beat, once this many requests have been recorded in full. */
const [HEAVY_TASKS, FULL_REQUESTS] = [20, 20];
const CALM_BEATS = 6;
const MAX_LIVE = 10_000;
const TASK_FRAMES = 24;
const PROMISE_FRAMES = 10;
/** The resources that can keep a process alive. */
const LASTING = new Set(
  'Timeout Interval TCPWRAP TCPSERVERWRAP PIPEWRAP PIPESERVERWRAP UDPWRAP TTYWRAP PROCESSWRAP FSEVENTWRAP STATWATCHER WORKER MESSAGEPORT'.split(
    ' ',
  ),
);

const script = new Work('script');
const unseen = new Work('unknown');
const own = new Work('own');

const state = {
  /** What the running code belongs to. */
  current: script,
  /** Counts the turns. */
  turn: 1,
  turnStartMs: 0,
  /** When a job last began or ended. */
  lastMs: 0,
  /** The longest job of this turn. */
  longest: script,
  /** When the user's code first scheduled or printed something. */
  firstUserMs: Number.POSITIVE_INFINITY,
  /** Counts the requests that a server got. Only groups.cjs does so, and only where it can follow them while light. */
  requests: 0,
  isLight: false,
  /** When it last was light. Nothing is known of the awaits from before then. */
  lightUntilMs: 0,
  /** The timers and handles that the user's code made. @type {Set<Work>} */
  live: new Set(),
  /** The requests for files that the user's code led to. Node 26 does not list all of these. @type {Set<Work>} */
  fileRequests: new Set(),
  /** For the watchdog: the turn, how deep in jobs it is, and how many jobs have begun. */
  pulse: new Int32Array(new SharedArrayBuffer(12)),
};

/** The other files' listeners. Each is a plain slot, because most are called for every promise. */
const on = {
  /** @type {((work: Work, resource: any) => void)[]} */ task: [],
  /** @type {(() => void)[]} */ turnEnd: [],
  /** @type {(() => void)[]} */ beat: [],
  /** @type {(() => void)[]} */ light: [],
  /** @type {(work: Work | undefined, promise: object, parent?: object) => void} */ promise: () => {},
  /** @type {(work: Work) => void} */ reaction: () => {},
  /** @type {() => import('./work.cjs').Group | undefined} */ runnersTest: () => undefined,
};

/** @type {Work[]} */
const outer = [];
let isInScript = true;
let isOwn = false;
let longestMs = 0;
let timerEpochMs = 0;
let turnIdleMs = 0;
/** The IDs of the latest ticks that were queued while light, which are passed over, and the one that is running. */
const lightTicks = new Float64Array(256);
let passedTick = 0;
let jobCount = 0;
/** The running job. It has an ID once it is known to concern the user's code. */
const job = {
  id: 0,
  work: script,
  startMs: 0,
  readyMs: 0,
  callback: /** @type {object | undefined} */ (undefined),
  /** The test that it called, where it is a microtask of a test runner. @type {import('./work.cjs').Group | undefined} */
  test: undefined,
};

/** Puts the running job on the timeline. @param {import('./stacks.cjs').Stack} [stack] @returns {number} its ID, or 0 */
function noteJob(stack) {
  if (stack?.frames.length) {
    state.firstUserMs = Math.min(state.firstUserMs, state.lastMs);
    job.callback ??= stack.frames.findLast((frame) => !frame.async);
  }
  if (job.id === 0 && jobCount <= MAX_JOBS && !state.isLight) {
    if (++jobCount > MAX_JOBS) queue({ kind: 'omitted', atMs: state.lastMs });
    else job.id = jobCount;
  }
  if (job.id !== 0 && !job.work.isTask && !job.work.isUsers()) {
    const group = on.runnersTest() ?? state.current.group;
    if (group?.kind === 'test') job.test = group;
  }
  return job.id;
}

/** @param {string} type @param {import('./stacks.cjs').Stack} [stack] */
function newWork(type, stack) {
  const work = new Work(type, state.current);
  work.parent = job.id || state.current.parent;
  if (!stack) return work;
  work.stack = stack;
  work.madeMs = now();
  if (stack.frames.length > 0) {
    work.origin = stack;
    work.parent = noteJob(stack);
    work.group = on.runnersTest() ?? work.group;
  }
  return work;
}

/** @param {number} id @param {string} type @param {number} _trigger @param {any} resource */
function init(id, type, _trigger, resource) {
  // A program that enables async hooks of its own turns their promise events on for us too.
  if (type === 'PROMISE') return;
  if (state.isLight && type === 'TickObject') {
    lightTicks[id % lightTicks.length] = id;
    return;
  }
  if (isOwn) return stamp(resource, own);
  const isTimer = type === 'Timeout';
  const name = isTimer && resource._repeat !== null ? 'Interval' : type;
  const isWorthAStack = isTimer ? resource.hasRef() : type !== 'HTTPINCOMINGMESSAGE';
  // The search for races must find the same origin for an operation in every run.
  const isSampled =
    isWorthAStack &&
    (Boolean(settings.plan) || spend(isTimer && resource._idleTimeout >= 1000 ? 'long' : name, state.lastMs));
  if (!isSampled && type === 'TickObject') return stamp(resource, state.current.heir());

  const work = newWork(name, isSampled ? capture(TASK_FRAMES, init) : undefined);
  work.isScope = type !== 'Microtask' && resource instanceof AsyncResource;
  work.isTask = !work.isScope && type !== 'Microtask' && type !== 'TickObject';
  if (type === 'Test') work.group = { kind: 'test', source: resource };
  if (work.isTask && !isTimer && LASTING.has(type)) {
    // A connection outlives the request that opened it, and one that a server accepted is not the user's to close.
    work.group = undefined;
    work.isAccepted = state.current.type.endsWith('SERVERWRAP') && !work.isUsers();
  }
  if (isSampled && work.origin && LASTING.has(name) && state.live.size < MAX_LIVE) {
    work.resource = new WeakRef(resource);
    work.delayMs = isTimer ? resource._idleTimeout : 0;
    state.live.add(work);
  }
  if (isSampled && work.origin && type === 'FSREQCALLBACK') state.fileRequests.add(work);
  stamp(resource, work);
}

/** @param {object} promise @param {object} [parent] */
function initPromise(promise, parent) {
  try {
    // A search for races needs no await's place, and must name its operations alike in every run.
    const isSampled =
      !settings.plan && spend(state.current.group?.kind === 'request' ? 'served' : 'PROMISE', state.lastMs);
    const work = isSampled ? newWork('PROMISE', capture(PROMISE_FRAMES, initPromise)) : undefined;
    stamp(promise, work ?? state.current.heir());
    on.promise(work, promise, parent);
  } catch (_stackIsFull) {}
}

/** @param {Work} work @param {any} [resource] */
function enter(work, resource) {
  if (isInScript && !work.isScope) {
    isInScript = false;
    endJob(script);
  }
  if (outer.length === 0 && !isInScript) beginJob(work, resource);
  state.pulse[1] = outer.push(state.current);
  state.current = work;
  work.hasRun = true;
}

/** @param {Work} work @param {any} resource */
function beginJob(work, resource) {
  job.readyMs = 0;
  state.pulse[2]++;
  if (work.isTask) {
    state.turnStartMs = state.lastMs = endTurn();
    state.longest = work;
    work.forgetHeir();
    if (work.isTimer()) job.readyMs = dueMs(resource);
    for (const listener of on.task) listener(work, resource);
  }
  // A microtask begins when the job before it ends, which saves reading the clock.
  job.work = work;
  job.startMs = state.lastMs;
  if (work.isUsers() && work.type !== 'PROMISE') noteJob();
}

function leave() {
  const work = state.current;
  state.current = outer.pop() ?? work;
  if (outer.length > 0 || isInScript) return;
  state.current = unseen;
  endJob(work);
}

/** @param {Work} work */
function endJob(work) {
  // The watchdog takes a turn whose microtasks are unseen to be running until the next one begins.
  if (state.isLight && job.id === 0) return;
  state.pulse[1] = 0;
  state.lastMs = now();
  if (state.lastMs - job.startMs > longestMs) {
    longestMs = state.lastMs - job.startMs;
    state.longest = work;
  }
  if (job.id !== 0) queue({ kind: 'job', ...describeJob(), atMs: job.startMs, endMs: state.lastMs });
  job.id = 0;
  job.callback = job.test = undefined;
}

function describeJob() {
  return { id: job.id, work: job.work.describe(job.test), readyMs: job.readyMs, callback: job.callback };
}

/** @type {{ idleTime: number } | undefined} */
let loopTiming;

/** @returns {number} how long the loop has rested in all */
function idleMs() {
  loopTiming ??= require('node:perf_hooks').performance.nodeTiming;
  return loopTiming.idleTime;
}

/** @returns {number} the time */
function endTurn() {
  const nowMs = now();
  if (state.isLight) {
    // The turn's microtasks went unseen, but they had ended by the time that the loop came to rest.
    const restedMs = idleMs();
    state.lastMs = nowMs - (restedMs - turnIdleMs);
    turnIdleMs = restedMs;
  }
  for (const listener of on.turnEnd) listener();
  flush();
  longestMs = 0;
  state.pulse[0] = ++state.turn;
  // Logging a stall takes time, which is not the next turn's.
  return state.lastMs - state.turnStartMs < settings.stallMs ? nowMs : now();
}

/** Ends the job and the turn that are running, as the process exits. */
function finish() {
  if (isInScript || outer.length > 0) endJob(job.work);
  state.turnStartMs = job.startMs = state.lastMs = endTurn();
  job.work = new Work('exit');
}

/** @param {any} timer @returns {number} when it is due */
const dueMs = (timer) => timerEpochMs + timer._idleStart + timer._idleTimeout;

/** Runs `make`, and keeps the timers and handles that it makes out of the recording. @template T @param {() => T} make */
function unrecorded(make) {
  isOwn = true;
  try {
    return make();
  } finally {
    isOwn = false;
  }
}

/** Ticks that were queued while light have no stamp. @param {any} resource */
const isTick = (resource) => resource.constructor === Object && 'callback' in resource;

function enableHooks() {
  const hook = createHook({
    init: guarded(init),
    before: guarded((/** @type {number} */ id) => {
      if (lightTicks[id % lightTicks.length] === id && id !== 0) {
        passedTick = id;
        return;
      }
      const resource = executionAsyncResource();
      enter(workOf(resource) ?? (isTick(resource) ? unseen.heir() : unseen), resource);
    }),
    after: guarded((/** @type {number} */ id) => (id === passedTick && id !== 0) || leave()),
    trackPromises: false,
  });
  // Async hooks would put symbols on each promise, which console.log shows. An older Node lacks trackPromises,
  // but asks this same object for its promise hooks.
  const { createHook: createPromiseHook } = promiseHooks;
  promiseHooks.createHook = () => () => {};
  hook.enable();
  promiseHooks.createHook = createPromiseHook;
  return hook;
}

/** @returns {Function} stops it */
function watchPromises() {
  return promiseHooks.createHook({
    init: initPromise,
    before(promise) {
      const work = workOf(promise) ?? unseen.heir();
      enter(work);
      on.reaction(work);
    },
    after: leave,
  });
}

/** @type {Function} */
let stopPromises;
let beatTurn = 0;
let calmBeats = 0;

function chooseDetail() {
  const isHeavy = state.turn - beatTurn >= HEAVY_TASKS && state.requests > FULL_REQUESTS && !settings.plan;
  beatTurn = state.turn;
  calmBeats = isHeavy ? 0 : calmBeats + 1;
  if (isHeavy && !state.isLight) {
    if (state.lightUntilMs === 0) write({ kind: 'omitted', atMs: now() });
    stopPromises();
    turnIdleMs = idleMs();
    state.isLight = true;
    for (const listener of on.light) listener();
  } else if (state.isLight && calmBeats === CALM_BEATS) {
    stopPromises = watchPromises();
    state.isLight = false;
  }
  if (state.isLight) state.lightUntilMs = now();
}

function start() {
  write({
    kind: 'start',
    pid: process.pid,
    parentPid: process.ppid,
    worker: threadId,
    epochMs: Date.now() - now(),
    atMs: now(),
    file: process.argv[1],
    text: process.version,
    streams: threadId === 0 ? consoleIdentity() : [],
  });
  const hook = enableHooks();
  stopPromises = watchPromises();
  let beats = 0;
  const beat = () => {
    for (const work of state.live) if (work.isOver()) state.live.delete(work);
    for (const work of state.fileRequests) if (work.hasRun) state.fileRequests.delete(work);
    for (const listener of on.beat) listener();
    chooseDetail();
    if (++beats % 20 === 0 && !existsSync(__filename)) retire();
  };
  // A daemon outlives the recording. Its later children must not be told to load a file that is gone.
  const retire = () => {
    hook.disable();
    stopPromises();
    heart.close();
    state.pulse[0] = -1;
    process[Symbol.for('runswhen')].retire?.();
    process.env.NODE_OPTIONS = settings.nodeOptions;
  };
  const heart = unrecorded(() => setInterval(guarded(beat), BEAT_MS).unref());
  timerEpochMs = now() - heart._idleStart;
  onProcess('exit', finish);
  state.pulse.set([1, 1]);
  state.turnStartMs = state.lastMs = job.startMs = now();
}

module.exports = { state, on, own, start, noteJob, describeJob, dueMs, idleMs, unrecorded };
