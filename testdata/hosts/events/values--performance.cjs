const { performance, PerformanceObserver } = require('node:perf_hooks');

new PerformanceObserver((list, observer) => {
  console.log('observed', list.getEntries().map((entry) => entry.name));
  observer.disconnect();
}).observe({ entryTypes: ['measure'] });
setImmediate(() => console.log('earlier immediate'));
console.log(performance.mark('start', { startTime: 5, detail: { step: 1 } }));
performance.mark('end', { startTime: 12 });
console.log(performance.measure('work', 'start', 'end').duration, performance.measure('part', { start: 6, duration: 2 }).toJSON());
performance.clearMarks('start');
console.log(performance.getEntriesByType('mark').length, performance === globalThis.performance, typeof performance.timeOrigin);
setImmediate(() => console.log('later immediate'));
