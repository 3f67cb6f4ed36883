'use strict';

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
  createHistogram: () => require('node/histogram').createHistogram(),
  monitorEventLoopDelay: (options) => require('node/histogram').monitorEventLoopDelay(options),
  eventLoopUtilization: performance.eventLoopUtilization,
  timerify: performance.timerify,
};
