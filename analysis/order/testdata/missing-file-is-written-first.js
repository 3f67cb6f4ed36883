const fs = require('node:fs');

fs.writeFileSync('does-not-exist.txt', 'now it does');
fs.readFile('does-not-exist.txt', (error) => {
  if (error) console.log('failed');
});

/* expected
5: io "failed"; may run
unknown at 4: fs.readFile may fail on "does-not-exist.txt", so both outcomes are followed
complete: true
*/
