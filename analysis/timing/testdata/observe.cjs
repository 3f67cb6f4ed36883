// Preloaded into real Node. For each console.log it records what Node was running at the time.
const { createHook, executionAsyncId } = require('node:async_hooks');
const { writeSync } = require('node:fs');

const MOMENTS = {
  Timeout: 'timer',
  Immediate: 'immediate',
  TickObject: 'tick',
  Microtask: 'microtask',
  PROMISE: 'microtask',
};

const jobs = new Map();
let timersRun = 0;

createHook({
  init: (id, type, trigger, resource) => jobs.set(id, { type, resource, timersRun }),
  before(id) {
    if (jobs.get(id)?.type === 'Timeout') timersRun++;
  },
}).enable();

function callStack() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (error, frames) => frames, stackTraceLimit: Infinity });
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return stack.filter((frame) => !frame.isAsync() && frame.getFileName() !== __filename);
}

console.log = () => {
  const frames = callStack();
  if (!frames[0]?.getFileName()?.endsWith(process.env.OBSERVED)) return;
  const job = jobs.get(executionAsyncId());
  const isLoading = frames.some((frame) => frame.getFileName()?.startsWith('node:internal/modules'));
  const observation = {
    line: frames[0].getLineNumber(),
    column: frames[0].getColumnNumber(),
    moment: isLoading || !job ? 'now' : (MOMENTS[job.type] ?? 'I/O'),
    inEmit: frames.some((frame) => frame.getFileName() === 'node:events'),
    delay: job?.resource._idleTimeout,
    timersMeanwhile: job ? timersRun - job.timersRun : 0,
  };
  writeSync(1, `observed ${JSON.stringify(observation)}\n`);
};
