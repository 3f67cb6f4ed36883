'use strict';

// The histograms of perf_hooks. Node's round large values to three digits; these keep them exactly.

const { validateInteger } = require('node/validate');

// The smallest value of an empty histogram.
const NO_MINIMUM = 2 ** 63;

const samples = Symbol('samples');

const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

class Histogram {
  [samples] = [];

  get count() {
    return this[samples].length;
  }

  get min() {
    return this[samples].reduce((least, value) => Math.min(least, value), NO_MINIMUM);
  }

  get max() {
    return this[samples].reduce((most, value) => Math.max(most, value), 0);
  }

  get mean() {
    return average(this[samples]);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(average(this[samples].map((value) => (value - mean) ** 2)));
  }

  get exceeds() {
    return 0;
  }

  percentile(percent) {
    const sorted = Float64Array.from(this[samples]).sort();
    return sorted[Math.max(Math.round((percent / 100) * sorted.length), 1) - 1] ?? 0;
  }

  reset() {
    this[samples] = [];
  }
}

class RecordableHistogram extends Histogram {
  #previous;

  record(value) {
    if (typeof value !== 'bigint') validateInteger(value, 'val', 1, Number.MAX_SAFE_INTEGER);
    this[samples].push(Number(value));
  }

  recordDelta() {
    const now = process.hrtime.bigint();
    if (this.#previous !== undefined) this.record(now - this.#previous);
    this.#previous = now;
  }

  add(other) {
    this[samples] = this[samples].concat(other[samples]);
  }
}

// Measures, in nanoseconds, the time between the runs of an interval.
class ELDHistogram extends Histogram {
  #resolution;
  #timer;

  constructor(resolution) {
    super();
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer !== undefined) return false;
    let previous;
    const sample = () => {
      const now = binding.now();
      if (previous !== undefined) this[samples].push(Math.round((now - previous) * 1e6));
      previous = now;
    };
    this.#timer = binding.setTimer('monitorEventLoopDelay', sample, undefined, undefined, this.#resolution, true);
    binding.setRef(this.#timer, false);
    return true;
  }

  disable() {
    if (this.#timer === undefined) return false;
    binding.cancel(this.#timer);
    this.#timer = undefined;
    return true;
  }
}

function monitorEventLoopDelay({ resolution = 10 } = {}) {
  validateInteger(resolution, 'options.resolution', 1, Number.MAX_SAFE_INTEGER);
  return new ELDHistogram(resolution);
}

module.exports = { createHistogram: () => new RecordableHistogram(), monitorEventLoopDelay };
