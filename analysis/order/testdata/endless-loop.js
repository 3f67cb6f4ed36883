let ready = false;
setTimeout(() => (ready = true), 0);
console.log('waiting');
while (!ready) {}
console.log('never');

/* expected
3: sync "waiting"
never ends: the loop on line 4 goes on for ever
complete: false
*/
