// V8's sampling profiler, run in short stretches so that its memory stays flat.
'use strict';

const inspector = require('node:inspector');
const { now, settings } = require('./log.cjs');
const { announce, isUsers } = require('./maps.cjs');

/** The shortest stall gets about twenty samples. */
const INTERVAL_MS = Math.min(5, Math.max(1, Math.round(settings.stallMs / 20)));
/** Node's own coverage and profiles complain of a console profile, and a debugger would show it. */
const isShared =
  Boolean(process.env.NODE_V8_COVERAGE) ||
  /--(cpu-prof|inspect|experimental-test-coverage)/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);
const STRETCH_MS = isShared ? 60_000 : 5000;
/** A longer gap between samples means that the process was not running at all. */
const MAX_GAP_MS = 25;

const session = new inspector.Session();
const { hrtime } = process;
const { profile: begin, profileEnd: end } = inspector.console;
let stretch = 0;
let stretchMs = 0;
/** @type {import('node:inspector').Profiler.Profile | undefined} */
let finished;

/** @returns {boolean} whether this thread has an inspector */
function start() {
  try {
    session.connect();
  } catch (_noInspector) {
    return false;
  }
  session.on('Profiler.consoleProfileFinished', ({ params }) => {
    if (params.title === `runswhen ${stretch - 1}`) finished = params.profile;
  });
  session.post('Profiler.enable');
  session.post('Profiler.setSamplingInterval', { interval: INTERVAL_MS * 1000 });
  if (isShared) session.post('Profiler.start');
  else begin(`runswhen ${stretch}`);
  return true;
}

function cut() {
  if (isShared) {
    session.post('Profiler.stop', (_error, result) => {
      finished = result?.profile;
    });
    session.post('Profiler.start');
  } else {
    // The next stretch begins before this one ends: a profiler that stops must walk the whole heap to start again.
    begin(`runswhen ${++stretch}`);
    end(`runswhen ${stretch - 1}`);
  }
  stretchMs = now();
  const profile = finished;
  finished = undefined;
  return profile;
}

function trim() {
  if (now() - stretchMs > STRETCH_MS) cut();
}

/** @param {number} fromMs @param {number} toMs @returns {object[]} the call tree of that time, parents first */
function take(fromMs, toMs) {
  const [seconds, nanoseconds] = hrtime();
  const epochMs = seconds * 1000 + nanoseconds / 1e6 - now();
  const profile = cut();
  if (!profile?.samples || !profile.timeDeltas) return [];

  const nodes = new Map(profile.nodes.map((node) => [node.id, { node, parent: 0, ms: 0, hits: 0, isKept: false }]));
  for (const { id, children = [] } of profile.nodes) for (const child of children) nodes.get(child).parent = id;
  let atMs = profile.startTime / 1000 - epochMs;
  for (const [index, id] of profile.samples.entries()) {
    const gapMs = profile.timeDeltas[index] / 1000;
    atMs += gapMs;
    if (atMs < fromMs || atMs > toMs) continue;
    let entry = nodes.get(id);
    if (!entry) continue;
    entry.ms += Math.min(gapMs, MAX_GAP_MS, atMs - fromMs);
    entry.hits++;
    for (; entry && !entry.isKept; entry = nodes.get(entry.parent)) entry.isKept = true;
  }
  return [...nodes.values()].filter(({ isKept }) => isKept).map(describe);
}

/** @param {{ node: import('node:inspector').Profiler.ProfileNode, parent: number, ms: number, hits: number }} entry */
function describe({ node, parent, ms, hits }) {
  const { url, functionName, lineNumber, columnNumber } = node.callFrame;
  if (isUsers(url)) announce(url);
  const frame = { file: url, name: functionName, startLine: lineNumber + 1, startColumn: columnNumber + 1 };
  return {
    id: node.id,
    parent,
    frame,
    ms,
    sampledMs: hits * INTERVAL_MS,
    lines: hits > 0 ? node.positionTicks : undefined,
  };
}

module.exports = { start, trim, take, stop: () => session.disconnect() };
