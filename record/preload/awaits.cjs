// Which of the user's awaits are still waiting, who waits for them in turn, and which waited one after another.
'use strict';

const { write } = require('./log.cjs');
const { functionOf, placeOf } = require('./stacks.cjs');
const { on, state } = require('./tracker.cjs');
const { workOf } = require('./work.cjs');

/** @typedef {import('./work.cjs').Work} Work */
/** @typedef {{ stack: object, count: number, totalMs: number, longestMs: number }} Series */

const MAX_WAITING = 5000;
const MAX_CHAIN = 64;
const CHAINING = new Set(['then', 'catch', 'finally']);

/** Each await that has not resumed, and the turn in which it began. @type {Map<Work, number>} */
const waiting = new Map();
/** The promise of the latest call of each async function. @type {Map<string, Work>} */
const latestCall = new Map();
/** The waits of each call that has had some, by place. @type {Map<Work, Map<string, Series>>} */
const series = new Map();
/** @type {Work | undefined} */
let combined;
/** @type {object | undefined} */
let lastAwaited;

/** @type {(() => void)[]} */
const onProgress = [];

on.promise = (work, promise, parent) => {
  // `await 3` makes two promises: one that holds the 3, and its child, which stands for the await.
  if (parent !== undefined && parent === lastAwaited) {
    const wrapper = /** @type {Work} */ (workOf(parent));
    wrapper.type = 'PROMISE';
    waiting.delete(wrapper);
  }
  lastAwaited = undefined;
  if (!work?.stack) return;
  const { frames, above, topFile } = work.stack;
  const isDirect = frames.length > 0 && above.length === 0;
  if (parent === undefined) {
    if (isDirect) latestCall.set(functionOf(frames[0]), work);
    else if (topFile === '' && above[0] !== 'resolve') combined = work;
    return;
  }

  const source = workOf(parent);
  const isKnown = source?.stack !== undefined;
  if (isDirect) {
    const name = functionOf(frames[0]);
    const resumed = state.current;
    const goesOn =
      resumed.type === 'await' &&
      frames.every((frame, i) => i === 0 || frame.async) &&
      functionOf(resumed.origin.frames[0]) === name;
    work.type = 'await';
    work.next = goesOn ? resumed.next : latestCall.get(name);
    lastAwaited = promise;
    if (waiting.size < MAX_WAITING) waiting.set(work, state.turn);
    // The parent of the first of two promises is the function's own, which does not wait for it.
    if (isKnown && source !== work.next) source.next = work;
  } else if (frames.length > 0 && above.every((name) => CHAINING.has(name))) {
    work.type = 'then';
    if (isKnown) source.next = work;
  } else if (isKnown) {
    if (above[1] === 'race' || above[1] === 'any') source.isRaced = true;
    else if (above[1] === 'all' || above[1] === 'allSettled') source.next = combined;
    // `return promise` calls its `then` in a job of the promise that adopts it.
    else
      source.next =
        above[0] === 'then' && state.current.type === 'PROMISE' && frames.every((frame) => frame.async)
          ? state.current
          : work;
  }
};

on.reaction = (work) => {
  if (work.type === 'PROMISE') return;
  // `await null` in an interval's callback waits for nothing, and a race's loser goes on for nobody.
  const goesOn = work.type === 'unsampled' || (work.madeMs < state.turnStartMs && waitersOf(work));
  if (goesOn) for (const listener of onProgress) listener();
  const turn = work.type === 'await' ? waiting.get(work) : undefined;
  if (turn === undefined) return;
  waiting.delete(work);
  if (work.next) work.next.hasResumed = true;
  if (turn !== state.turn && work.next) addToSeries(work.next, work);
};

/** @param {Work} work @returns {Work[] | undefined} the awaits that wait for it, or nothing where a race has let go of it */
function waitersOf(work) {
  const waiters = [];
  for (let link = work, steps = 0; link && steps < MAX_CHAIN; link = link.next, steps++) {
    if (link.isRaced) return undefined;
    if (link !== work && link.type === 'await') waiters.push(link);
  }
  return waiters;
}

/** @param {Work} call @param {Work} wait */
function addToSeries(call, wait) {
  const places = series.get(call) ?? new Map();
  const place = placeOf(wait.origin.frames[0]);
  const waits = places.get(place) ?? { stack: wait.origin, count: 0, totalMs: 0, longestMs: 0 };
  const ms = state.lastMs - wait.madeMs;
  waits.count++;
  waits.totalMs += ms;
  waits.longestMs = Math.max(waits.longestMs, ms);
  series.set(call, places.set(place, waits));
}

/** Logs the series of the calls that have ended. @param {boolean} [isLast] and of all others too */
function logSeries(isLast) {
  if (series.size === 0) return;
  const unfinished = new Set(isLast ? [] : Array.from(waiting.keys(), (work) => work.next));
  for (const [call, places] of series) {
    if (unfinished.has(call)) continue;
    series.delete(call);
    for (const waits of places.values()) if (waits.count > 2) write({ kind: 'series', ...waits });
  }
}
on.beat.push(logSeries);
// These may now resume unseen.
on.light.push(() => waiting.clear());

/** @returns {{ work: Work, turn: number, waiters: Work[] }[]} the innermost awaits that still wait, each with those that wait for it */
function stillWaiting() {
  const all = Array.from(waiting, ([work, turn]) => ({ work, turn, waiters: waitersOf(work) })).filter(
    ({ waiters }) => waiters,
  );
  const outerWorks = new Set(all.flatMap(({ waiters }) => waiters));
  // Where the chain of promises is broken, as by an async generator, an inner await's stack still has the outer's line.
  const lineOf = (/** @type {import('./stacks.cjs').Frame} */ frame) => `${frame.line}:${frame.file}`;
  const outerLines = new Set(
    all.flatMap(({ work }) => work.origin.frames.map(lineOf).filter((line, _, lines) => line !== lines[0])),
  );
  return all.filter(({ work }) => !outerWorks.has(work) && !outerLines.has(lineOf(work.origin.frames[0])));
}

module.exports = { onProgress, logSeries, stillWaiting };
