new Promise((resolve) => connect(resolve)).then(() => console.log('connected'));
Promise.resolve().then(() => console.log('microtask'));
console.log('sync');

/* expected
3: sync "sync"
2: microtask "microtask"
1: microtask "connected"; racing; may run
race of 2 and 1: the promise handed over on line 1 may settle at once, or at any later time
unknown at 1: connect is not visible here, so it may print or schedule more
complete: false
*/
