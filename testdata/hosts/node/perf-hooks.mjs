import { PerformanceObserver, createHistogram, monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

const histogram = createHistogram();
console.log(histogram.min, histogram.max, histogram.mean, histogram.percentile(50));
for (const value of [2, 4, 4, 4, 5, 5, 7, 9n]) histogram.record(value);
console.log(histogram.count, histogram.min, histogram.max, histogram.mean, histogram.stddev, histogram.percentile(75));

const delay = monitorEventLoopDelay();
console.log(delay.enable(), delay.enable());
await sleep(100);
const before = performance.eventLoopUtilization();
const block = performance.timerify(function block(ms) {
  for (const end = Date.now() + ms; Date.now() < end; );
});
new PerformanceObserver((list) => {
  for (const { name, entryType, duration, detail } of list.getEntries()) console.log(name, entryType, duration > 190, detail);
}).observe({ entryTypes: ['function'] });
block(200);
console.log(block.name, before.idle > 0, performance.eventLoopUtilization(before).utilization, performance.nodeTiming.loopStart >= 0);
await sleep(50);
console.log(delay.disable(), delay.max > 190e6, delay.min < 100e6);
