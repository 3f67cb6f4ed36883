import pLimit, { limitFunction } from 'p-limit';

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const limit = pLimit(2);
async function job(name, ms) {
  console.log('start', name, limit.activeCount, limit.pendingCount);
  await sleep(ms);
  if (name === 'c') throw new Error('c failed');
  return name;
}
const jobs = Object.entries({ a: 150, b: 50, c: 50, d: 100 }).map(([name, ms]) => limit(job, name, ms));
queueMicrotask(() => console.log('microtask', limit.activeCount));
console.log((await Promise.allSettled(jobs)).map((result) => result.value ?? result.reason.message));

const serial = limitFunction(async (n) => console.log('serial', n), { concurrency: 1 });
const counting = (async () => {
  for (let tick = 0; tick < 14; tick++) console.log('microtask', await tick);
})();
await Promise.all([serial(1), serial(2), serial(3), counting]);
console.log(await limit.map([1, 2, 3], async (n) => n * 2));
