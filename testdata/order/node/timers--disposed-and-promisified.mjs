import timers from 'node:timers';
import { promisify } from 'node:util';

setTimeout(() => console.log('never'), 10)[Symbol.dispose]();
setImmediate(() => console.log('never'))[Symbol.dispose]();
console.log(await promisify(setTimeout)(5, 'slept'), await promisify(setImmediate)('turned'));
console.log(timers.promises.setTimeout === promisify(setTimeout), timers.setTimeout === setTimeout);
timers.promises.setTimeout(500, 'never', { ref: false }).then(console.log);
