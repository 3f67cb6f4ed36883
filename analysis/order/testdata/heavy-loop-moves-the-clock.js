setTimeout(() => console.log('timer'), 20);
for (let i = 0; i < 1e9; i++) {}
setImmediate(() => console.log('immediate'));

/* expected
2: sync block; This loop holds the thread for about 1000 ms.
1: timer callback; It is due at 20 ms, but line 2 holds the thread until about 1000 ms.
1: timer "timer"
3: immediate "immediate"
complete: true
*/
