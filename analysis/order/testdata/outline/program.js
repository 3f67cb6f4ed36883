setTimeout(() => console.log('timer'), 0);
setImmediate(() => console.log('immediate'));
let ready = false;
queueMicrotask(() => (ready = true));
for (const name of ['a', 'b']) console.log(name);

/* expected
1: 4 timer · either order; lines 1 and 2 race
2: 4 immediate · either order; lines 1 and 2 race
4: 3 microtask; after line 5
5: 1, 2 sync; before line 5
*/
