import { setTimeout as sleep, setInterval as every, scheduler } from 'node:timers/promises';
let t = performance.now();
await Promise.all([sleep(100), sleep(100)]);
console.log('parallel under 180:', performance.now() - t < 180);
t = performance.now();
await sleep(100);
await sleep(100);
console.log('sequential over 180:', performance.now() - t > 180);
let n = 0;
for await (const _ of every(20)) {
  console.log('tick', ++n);
  if (n === 3) break;
}
await scheduler.yield();
console.log('end');
