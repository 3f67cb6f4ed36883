'use strict';
// The performance object. Marks and measures load when first used.

const { slots, isBrowser, hostKey, requireHostKey, describeClass, defineLacking } = require('web/idl');

const timeline = () => require('web/performance-timeline');

class Performance {
  constructor(key) {
    requireHostKey('Performance', key);
    this[slots] = {};
  }

  get timeOrigin() {
    return binding.timeOrigin();
  }

  now() {
    return binding.now();
  }

  mark(name, options) {
    return timeline().mark(name, options);
  }

  measure(name, startOrOptions, end) {
    return timeline().measure(name, startOrOptions, end);
  }

  clearMarks(name) {
    timeline().clear('mark', name);
  }

  clearMeasures(name) {
    timeline().clear('measure', name);
  }

  getEntries() {
    return timeline().entries.getEntries();
  }

  getEntriesByType(type) {
    return timeline().entries.getEntriesByType(type);
  }

  getEntriesByName(name, type) {
    return timeline().entries.getEntriesByName(name, type);
  }

  toJSON() {
    return { timeOrigin: this.timeOrigin };
  }
}

describeClass(Performance, ['timeOrigin']);
if (isBrowser) {
  defineLacking(Performance.prototype, 'performance', ['timing', 'navigation', 'memory']);
} else {
  const metrics = () => require('node/loop-metrics');
  Performance.prototype.eventLoopUtilization = (first, second) => metrics().eventLoopUtilization(first, second);
  Performance.prototype.timerify = (fn, options) => metrics().timerify(fn, options);
  Object.defineProperty(Performance.prototype, 'nodeTiming', { get: () => metrics().nodeTiming, configurable: true });
}

module.exports = { Performance, performance: new Performance(hostKey) };
