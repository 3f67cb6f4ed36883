require('node:fs').readFile(__filename, () => console.log('read'));
setImmediate(() => console.log('immediate'));
