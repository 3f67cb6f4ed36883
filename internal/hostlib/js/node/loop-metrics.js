'use strict';

// What Node adds to the performance object. The loop is active only while code is seen to block.

const { recordCall } = require('web/performance-timeline');
const { validateFunction } = require('node/validate');

function totals() {
  const { startMs, activeMs } = binding.loopActivity();
  return { idle: startMs < 0 ? 0 : Math.max(0, binding.now() - startMs - activeMs), active: activeMs };
}

function eventLoopUtilization(first, second) {
  const later = second === undefined ? totals() : first;
  const earlier = second ?? first ?? { idle: 0, active: 0 };
  const idle = later.idle - earlier.idle;
  const active = later.active - earlier.active;
  return { idle, active, utilization: active === 0 ? 0 : active / (idle + active) };
}

const nodeTiming = {
  name: 'node',
  entryType: 'node',
  startTime: 0,
  get duration() {
    return binding.now();
  },
  nodeStart: 0,
  v8Start: 0,
  bootstrapComplete: 0,
  environment: 0,
  get loopStart() {
    return binding.loopActivity().startMs;
  },
  loopExit: -1,
  get idleTime() {
    return totals().idle;
  },
};

function timerify(fn, { histogram } = {}) {
  validateFunction(fn, 'fn');
  function timerified(...args) {
    const start = binding.now();
    const finish = () => {
      const duration = binding.now() - start;
      histogram?.record(Math.max(1, Math.ceil(duration * 1e6)));
      recordCall(fn.name, start, duration, args);
    };
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timerified, { name: { value: `timerified ${fn.name}` }, length: { value: fn.length } });
}

module.exports = { eventLoopUtilization, nodeTiming, timerify };
