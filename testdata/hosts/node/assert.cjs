const assert = require('node:assert');
const attempt = require('./support/attempt.cjs');

const throwing = () => {
  throw Object.assign(new TypeError('broken'), { code: 'E_BROKEN' });
};
for (const check of [
  () => assert(1), () => assert.ok(0, 'own words'), () => assert.ok(0, new RangeError('own error')), () => assert.fail(),
  () => assert.equal(1, '1'), () => assert.equal(1, 2), () => assert.notEqual(1, '1'), () => assert.strictEqual(1, 2),
  () => assert.strict.equal(1, '1'), () => assert.strictEqual('the same start', 'the same end'), () => assert.strictEqual({}, {}),
  () => assert.strictEqual(1, 2, 'own words'), () => assert.notStrictEqual(1, 1), () => assert.deepEqual({ a: 1 }, { a: '1' }),
  () => assert.deepEqual([1], [2]), () => assert.deepStrictEqual({ a: 1, b: [1, 2] }, { a: 1, b: [1, 3], c: 4 }),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }), () => assert.partialDeepStrictEqual({ a: [1, 2, 3], b: 1 }, { a: [1, 3] }),
  () => assert.match('abc', /d/), () => assert.doesNotMatch('abc', /b/), () => assert.ifError(null), () => assert.ifError(new Error('e')),
  () => assert.throws(throwing, TypeError), () => assert.throws(throwing, { code: 'E_BROKEN', message: /^bro/ }),
  () => assert.throws(throwing, RangeError), () => assert.throws(throwing, /other/), () => assert.throws(() => {}, TypeError, 'why'),
  () => assert.doesNotThrow(throwing), () => assert.strictEqual(1),
]) {
  attempt(check);
}
assert.rejects(async () => throwing(), { name: 'TypeError' }).then(() => console.log('rejected'));
assert.rejects(Promise.resolve()).catch((error) => console.log({ ...error }, error.message, error instanceof assert.AssertionError));
