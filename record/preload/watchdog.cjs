// A worker that asks the main thread for its stack while one turn goes on and on.
// It talks to the inspector within the process: no port is opened.
'use strict';

const { appendFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { workerData } = require('node:worker_threads');

/** @type {{ pulse: Int32Array, signals: Int32Array, log: string, stallMs: number }} */
const { pulse, signals, log, stallMs } = workerData;
const [TAKEN, ASKING, STOP] = [0, 1, 2];
const PERIOD_MS = Math.min(20, Math.max(2, stallMs / 5));
/** A long turn is sampled ever more rarely, down to this. */
const MAX_PERIOD_MS = 100;
/** Native code cannot be interrupted. After this long without an answer, the log says so. */
const STUCK_MS = 1000;

/** Stays connected no longer than it must, and does not wait for the answer. @param {number} turn */
function ask(turn) {
  Atomics.store(signals, ASKING, 1);
  if (Atomics.load(signals, STOP) === 0) {
    const session = new Session();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: `process[Symbol.for('runswhen')].sample(${turn})`, silent: true });
    session.disconnect();
  }
  Atomics.store(signals, ASKING, 0);
  Atomics.notify(signals, ASKING);
}

let [turn, jobs, asked, askedMs, turnMs, isStuck] = [0, 0, 0, 0, 0, false];
function look() {
  const [nowTurn, depth, nowJobs] = pulse;
  const nowMs = process.uptime() * 1000;
  const isRunning = nowTurn === turn && (depth > 0 || nowJobs !== jobs);
  if (nowTurn !== turn) turnMs = nowMs;
  [turn, jobs] = [nowTurn, nowJobs];

  if (Atomics.load(signals, TAKEN) < asked) {
    if (isStuck || nowMs - askedMs < STUCK_MS) return;
    isStuck = true;
    appendFileSync(log, `{"kind":"stuck","atMs":${askedMs}}\n`);
  } else if (isRunning && nowMs - askedMs >= Math.min(MAX_PERIOD_MS, (nowMs - turnMs) / 50)) {
    [asked, askedMs, isStuck] = [asked + 1, nowMs, false];
    ask(turn);
  }
}

// Sleeping costs less than a timer. The loop must still turn now and then, to drop the inspector's answers.
(function watch() {
  for (let round = 0; round < 50; round++) {
    Atomics.wait(signals, STOP, 0, askedMs > turnMs ? PERIOD_MS / 2 : PERIOD_MS);
    if (pulse[0] < 0 || Atomics.load(signals, STOP) !== 0) return;
    look();
  }
  setImmediate(watch);
})();
