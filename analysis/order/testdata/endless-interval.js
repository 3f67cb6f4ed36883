let ticks = 0;
setInterval(() => console.log('tick', ++ticks), 100);
console.log('started');

/* expected
3: sync "started"
2: timer "tick 1"
2: timer "tick 2"
2: timer "tick 3"; repeats every 100 ms
unknown at 2: this repeats every 100 ms, and was not followed further
complete: false
*/
