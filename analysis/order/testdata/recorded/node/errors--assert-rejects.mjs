import assert from 'node:assert/strict';
const tests = [];
const it = (n, f) => tests.push([n, f]);
it('eq', () => assert.equal(1 + 1, 2));
it('deep', () => assert.deepEqual({ a: 1 }, { a: 2 }));
it('rej', () =>
  assert.rejects(Promise.reject(new Error('x')), /x/));
for (const [n, f] of tests) {
  try {
    await f();
    console.log('ok', n);
  } catch {
    console.log('not ok', n);
    process.exitCode = 1;
  }
}
