// Holds operations back as a plan says, until all else that could run meanwhile has run.
'use strict';

const { AsyncResource } = require('node:async_hooks');
const { setInterval } = require('node:timers');
const { now, onProcess, settings, write } = require('./log.cjs');
const { capture } = require('./stacks.cjs');
const { dueMs, on, own, state, unrecorded } = require('./tracker.cjs');
const { describeGroup } = require('./work.cjs');

/**
 * @typedef {object} Plan
 * @property {'start' | 'end'} [side] which end of an operation is late; without one, nothing is held
 * @property {string[]} [only] the IDs to hold; without them, all are held
 * @property {number} limitMs the longest hold
 * @property {boolean} [isPatient] holds last that long even when nothing else seems about to happen
 */
/** @typedef {{ id: string, name: string, stack: object, group?: object, startMs: number, isChosen: boolean }} Operation */
/** @typedef {{ operation: Operation, untilMs: number, release: () => void, isContested: boolean }} Hold */

const plan = /** @type {Plan} */ (settings.plan);
const only = plan.only && new Set(plan.only);
/** How many times one call is tried, since a loop may make it a million times. */
const MAX_REPEATS = 20;
const POLL_MS = 3;
const FRAMES = 32;
/** Node's own later steps of an operation, and its loading of modules. */
const IS_INNER_STEP = /^node:(fs$|internal\/(fs\/(?!streams)|modules|deps\/undici|test_runner))/;

/** @type {Map<string, number>} */
const repeats = new Map();
/** The operations that are under way, and not held. @type {Set<Operation>} */
const running = new Set();
/** @type {Hold[]} */
const held = [];
let quietPolls = 0;
/** @type {NodeJS.Timeout | undefined} */
let poller;

/** FNV-1a. @param {string} text */
function hash(text) {
  let sum = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return (sum >>> 0).toString(36);
}

/**
 * Names an operation alike in every run and on every machine: by its call, its callers, and its number among those.
 * @param {string} name @param {Function} below @returns {Operation | undefined} nothing, unless the user's code led to it
 */
function begin(name, below) {
  const ownStack = capture(FRAMES, below);
  const stack = ownStack.frames.length > 0 ? ownStack : state.current.origin;
  if (!stack || IS_INNER_STEP.test(ownStack.topFile)) return undefined;
  const places = stack.frames.map(
    ({ file, line, column }) => `${file.split(/[\\/]/).at(-1).split('?')[0]}:${line}:${column}`,
  );
  const call = hash(`${name} ${places}`);
  const repeat = (repeats.get(call) ?? 0) + 1;
  repeats.set(call, repeat);
  if (repeat > MAX_REPEATS) {
    if (repeat === MAX_REPEATS + 1) write({ kind: 'repeated' });
    return undefined;
  }
  const id = `${call}.${repeat}`;
  const group = describeGroup(on.runnersTest() ?? state.current.group);
  const operation = {
    id,
    name,
    stack,
    group,
    startMs: now(),
    isChosen: plan.side !== undefined && (only?.has(id) ?? true),
  };
  write({ kind: 'operation', operation: id, text: name, stack, work: { group } });
  running.add(operation);
  return operation;
}

/** Says that an operation's result has reached the program. @param {Operation} operation */
function end(operation) {
  running.delete(operation);
  overtake(operation.name, operation.stack, operation.group);
}

/** Says that Node answered at once, and so could never have been late. @param {Operation} operation */
function disqualify(operation) {
  running.delete(operation);
  write({ kind: 'immediate', operation: operation.id });
}

/** @param {string} name @param {object} stack @param {any} group */
function overtake(name, stack, group) {
  if (!plan.isPatient) return;
  for (const { operation } of held) {
    // A later test is not what broke this one.
    const isRelated = operation.group?.kind !== 'test' || group?.kind !== 'test' || operation.group.id === group.id;
    if (isRelated) write({ kind: 'overtaken', operation: operation.id, text: name, stack });
  }
}

/** @param {Hold} hold */
function contest(hold) {
  if (!hold.isContested) write({ kind: 'contested', operation: hold.operation.id });
  hold.isContested = true;
}

on.task.push((work, resource) => {
  if (work === own || held.length === 0) return;
  if (work.isTimer() && work.isUsers()) overtake('timer', work.origin, describeGroup(work.group));
  if (work.isTimer() && !work.origin && !resource.hasRef()) return;
  quietPolls = 0;
  held.forEach(contest);
});

onProcess('exit', () => held.forEach(contest));

/**
 * @param {Operation} operation
 * @param {() => void} proceed is called later, in the context of this call
 * @returns {() => void} ends the hold at once
 */
function hold(operation, proceed) {
  const scope = new AsyncResource('Hold');
  const release = () => {
    if (!held.includes(entry)) return;
    held.splice(held.indexOf(entry), 1);
    running.add(operation);
    operation.startMs = now();
    quietPolls = 0;
    scope.runInAsyncScope(proceed);
  };
  const entry = { operation, untilMs: now() + plan.limitMs, release, isContested: false };
  running.delete(operation);
  write({ kind: 'held', operation: operation.id, count: held.length });
  if (held.push(entry) > 1) held.forEach(contest);
  quietPolls = 0;
  poller ??= unrecorded(() => setInterval(poll, POLL_MS));
  return release;
}

// One release for each task, so that its microtasks run before the next, as they do after real I/O.
function poll() {
  const nowMs = now();
  if (held.length === 0) {
    poller?.close();
    poller = undefined;
  } else if (held[0].untilMs <= nowMs) {
    // Of those that began together, the last goes first here too.
    held.findLast(({ untilMs }) => untilMs <= held[0].untilMs + POLL_MS)?.release();
  } else if (!plan.isPatient && !isMoreComing(nowMs) && ++quietPolls >= 2) {
    held.at(-1)?.release();
  }
}

/** Whether something may yet happen before the first hold runs out. @param {number} nowMs */
function isMoreComing(nowMs) {
  for (const operation of running) {
    if (nowMs - operation.startMs < plan.limitMs) return true;
    running.delete(operation);
  }
  for (const work of state.live) {
    if (work.type === 'WORKER' && work.resource?.deref()?.hasRef?.()) return true;
    // An interval that has run before is a background chore, and waiting for each of its rounds would never end.
    if (work.isTimer() && !work.isOver() && !work.hasRun && dueMs(work.resource?.deref()) < held[0].untilMs)
      return true;
  }
  return process._getActiveRequests().length > 0;
}

module.exports = { plan, begin, end, disqualify, hold };
