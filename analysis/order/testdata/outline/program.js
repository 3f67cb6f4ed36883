setTimeout(() => console.log('timer'), 0);
setImmediate(() => console.log('immediate'));
let ready = false;
queueMicrotask(() => (ready = true));
for (const name of ['a', 'b']) console.log(name);

/* expected
1: 3 timer · either order; lines 1 and 2 race
2: 3 immediate · either order; lines 1 and 2 race
5: 1, 2 sync; before line 5
*/
