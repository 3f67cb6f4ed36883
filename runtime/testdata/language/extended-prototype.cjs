// The host's own modules load after the program has added enumerable members to the built-ins.
Object.prototype.describe = function () {};
Array.prototype.last = function () {};
const { Readable } = require('node:stream');
const { inspect, promisify } = require('node:util');
process.nextTick(() => console.log('tick', inspect({ a: [1] }), new URL('http://a/b?c=1').searchParams.get('c')));
promisify(setTimeout)(1).then(() => Readable.from(['row']).on('data', console.log));
console.log(structuredClone({ a: 1 }), Buffer.from('a').toString('hex'), require('node:fs').existsSync(__filename));
