setTimeout(() => console.log('timer 50'), 50);
const t0 = process.hrtime.bigint();
while (process.hrtime.bigint() - t0 < 100_000_000n);
setTimeout(() => console.log('timer 0'), 0);
const p0 = performance.now();
let spins = 0;
do {
  spins++;
} while (performance.now() - p0 < 40);
console.log('spun', spins > 0);
setImmediate(() => console.log('immediate'));
