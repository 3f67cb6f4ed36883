setTimeout(() => console.log('timer'), 100);
try {
  await download();
  console.log('downloaded');
} catch {
  console.log('failed');
}
console.log('either way');

/* expected
6: sync or microtask "failed"; racing; may run
4: microtask "downloaded"; racing; may run
8: microtask or sync "either way"; racing
1: timer "timer"; racing
race of 3 and 1: the 100 ms timer and download() race: I/O and thread-pool work can end at any time
unknown at 3: download is not visible here, so it may print or schedule more
complete: false
*/
