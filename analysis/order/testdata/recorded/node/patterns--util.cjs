const util = require('util');
const assert = require('assert');
const cb = util.callbackify(async (x) => x + 1);
cb(1, (e, v) => console.log(e, v));
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log(util.inspect({ a: 1 }), util.format('%s!', 'x')));
try {
  assert.strictEqual(1, 2);
} catch (e) {
  console.log(e.code);
}
console.log(util.types.isPromise(Promise.resolve()), Buffer.from('hi').toString('hex'));
