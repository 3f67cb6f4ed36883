const fs = require('node:fs');

fs.stat(__filename, () => console.log('stat'));
setTimeout(() => console.log('a'), 50);
setTimeout(() => console.log('b'), 100);
setTimeout(() => console.log('c'), 150);

/* expected
3: io "stat"; racing
4: timer "a"
5: timer "b"
6: timer "c"
race of 3 and 4: the 50 ms timer and fs.stat race: I/O and thread-pool work can end at any time
race of 3 and 5: the 100 ms timer and fs.stat race: I/O and thread-pool work can end at any time
race of 3 and 6: the 150 ms timer and fs.stat race: I/O and thread-pool work can end at any time
complete: true
*/
