import process, { hrtime, nextTick } from 'node:process';

const [before, big] = [hrtime(), hrtime.bigint()];
const timer = setTimeout(() => {
  const [seconds, nanoseconds] = hrtime(before);
  console.log(seconds, nanoseconds > 45e6, hrtime.bigint() - big > 45_000_000n, process.uptime() > 0.045);
}, 50);
nextTick(console.log, 'with', 'arguments');
console.log(process.getActiveResourcesInfo().filter((name) => name === 'Timeout'), timer._idleTimeout, `${process}`);
console.log(process.getBuiltinModule('node:path').sep);
