const fast = process.env.FAST;
if (fast) process.nextTick(() => console.log('tick'));
else setTimeout(() => console.log('timer'), 0);
Promise.resolve().then(() => console.log('microtask'));
if (fast && !fast) console.log('impossible');
console.log('sync');

/* expected
6: sync "sync"
2: nextTick callback; may run; It runs before the waiting promise callbacks: after a script or a task, Node empties the next-tick queue first.
2: nextTick "tick"; may run
4: microtask "microtask"
3: timer "timer"; may run
unknown at 2: this depends on process.env.FAST, which is not known here, so both ways are followed
complete: true
*/
