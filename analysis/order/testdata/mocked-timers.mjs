import { mock } from 'node:test';
console.log('before');
mock.timers.enable();
setTimeout(() => console.log('timer'), 100);
mock.timers.tick(100);
console.log('after');

/* expected
2: sync "before"
unknown at 3: node:test.mock.timers.enable may replace the timers with fake ones, so what follows is not predicted
complete: false
*/
