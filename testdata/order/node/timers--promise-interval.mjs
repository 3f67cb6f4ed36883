import { scheduler, setInterval } from 'node:timers/promises';

const controller = new AbortController();
let ticks = 0;
try {
  for await (const value of setInterval(60, 'tick', { signal: controller.signal })) {
    console.log(value, ++ticks);
    await scheduler.yield();
    if (ticks === 2) controller.abort();
  }
} catch (error) {
  console.log(error.name, error.code);
}
