let size = 'small';
if (process.argv.length > 2) size = 'large';
console.log('always');
if (process.env.DEBUG) console.log('debugging');
const label = Math.random() < 0.5 ? 'same' : 'same';
console.log(label, Math.random() < 2);
console.log({ size });
setTimeout(() => console.log('timer'), 0);

/* expected
3: sync "always"
4: sync "debugging"; may run
6: sync "same true"
7: sync output
8: timer "timer"
complete: true
*/
