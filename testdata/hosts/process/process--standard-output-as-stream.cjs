const { Readable } = require('node:stream');

console.log(process.stdout.write('a\n', () => console.log('written')), process.stdout.fd, process.stdout.isTTY);
process.stdout.write(Buffer.from('b\n'));
process.stdout.write('630a', 'hex');
process.nextTick(() => console.log('tick'));
setTimeout(() => Readable.from(['piped\n']).pipe(process.stdout), 10);
