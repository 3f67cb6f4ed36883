const fs = require('node:fs');

console.log('before');
for (let i = 0; i < 12; i++) fs.stat(__filename, () => i === 0 && console.log('first'));

/* expected
3: sync "before"
4: io "first"; racing; may run
unknown at 4: the budget ended before every order was tried, so nothing from here on is certain
complete: false
*/
