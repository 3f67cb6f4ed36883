const fs = require('node:fs');

fs.readFile('notes.txt', (error) => {
  if (error) throw error;
  console.log('read');
});
console.log('asked');

/* expected
7: sync "asked"
5: io "read"; may run
3: io output; may run
unknown at 3: fs.readFile may fail on "notes.txt", so both outcomes are followed
complete: true
*/
