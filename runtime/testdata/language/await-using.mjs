let tick = 0;
function count() {
  if (++tick < 80) queueMicrotask(count);
}
queueMicrotask(count);

const log = (text) => console.log(tick, text);
const quick = (name) => ({ [Symbol.dispose]: () => log(name) });
const slow = (name) => ({ [Symbol.asyncDispose]: async () => log(name) });
const failing = (name) => ({ [Symbol.asyncDispose]: () => Promise.reject(new Error(name)) });

{
  await using a = slow('a');
  using b = quick('b');
  await using c = slow('c');
}
log('mixed');
{
  await using a = quick('awaited');
}
log('synchronous method');
{
  await using a = null;
  await using b = undefined;
}
log('nothing to dispose');
try {
  await using a = failing('first');
  await using b = failing('second');
  throw new Error('body');
} catch (error) {
  log([error.error.message, error.suppressed.error.message, error.suppressed.suppressed.message]);
}
for (await using each of [slow('one'), slow('two')]) log('round');

for (const fails of [true, false]) {
  try {
    await using a = slow('in a loop');
    if (fails) throw new Error('only once');
  } catch (error) {
    log(error.message);
  }
}

async function early(skips) {
  if (skips) return 'skipped';
  await using a = slow('late');
  return 'used';
}
log(await early(true));
log(await early(false));
