const { Readable } = require('stream');
const r = new Readable({ read() {} });
r.on('data', (c) => console.log('data', c.toString()))
  .on('end', () => console.log('end'))
  .on('close', () => console.log('close'));
r.push('a');
r.push('b');
r.push(null);
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('micro'));
console.log('sync');
