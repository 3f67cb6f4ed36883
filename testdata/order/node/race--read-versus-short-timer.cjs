require('node:fs').readFile(__filename, () => console.log('read'));
setTimeout(() => console.log('timer'), 2);
