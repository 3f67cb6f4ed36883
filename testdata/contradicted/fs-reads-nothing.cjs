const fs = require('node:fs');
fs.read(fs.openSync(__filename), Buffer.alloc(4), 0, 0, 0, (error, count) => console.log(error, count));
process.nextTick(() => console.log('tick'));
