'use strict';

const { defineLacking } = require('web/idl');
const { Performance, performance } = require('web/performance');
const timeline = require('web/performance-timeline');

module.exports = {
  Performance,
  performance,
  PerformanceEntry: timeline.PerformanceEntry,
  PerformanceMark: timeline.PerformanceMark,
  PerformanceMeasure: timeline.PerformanceMeasure,
  PerformanceObserver: timeline.PerformanceObserver,
  PerformanceObserverEntryList: timeline.PerformanceObserverEntryList,
};
defineLacking(module.exports, 'perf_hooks', ['createHistogram()', 'monitorEventLoopDelay()']);
