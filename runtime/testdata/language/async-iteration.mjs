// Each line is labelled with the microtask in which it is printed.
let tick = 0;
const log = (...parts) => console.log(tick, ...parts);
async function measure(name, body) {
  let running = true;
  tick = 0;
  const count = () => running && (tick++, queueMicrotask(count));
  queueMicrotask(count);
  await body().then((value) => log(name, 'gives', value), (error) => log(name, 'throws', error.message ?? error));
  running = false;
}

async function* letters() {
  try {
    log('got', yield 'a');
    yield Promise.resolve('b');
    return 'end';
  } finally {
    await null;
    log('cleaned up');
  }
}
function* promised() {
  try {
    yield Promise.resolve(1);
    yield Promise.reject('bad');
  } finally {
    log('closed');
  }
}
async function* delegating(inner) {
  log('delegate gave', yield* inner);
}
const show = (promise) => promise.then(({ value, done }) => log(value, done), (reason) => log('rejected', reason));
const drive = (generator, ...requests) => Promise.all(requests.map(([method, value]) => show(generator[method](value)))).then(() => 'all');

await measure('whole loop', async () => { for await (const letter of letters()) log(letter); });
await measure('break', async () => { for await (const letter of letters()) break; });
await measure('throw in the body', async () => { for await (const letter of letters()) throw letter; });
await measure('labels', async () => {
  outer: for await (const row of [[1], [2]]) for await (const cell of letters()) continue outer;
});
await measure('sync iterable', async () => { let item; for await (item of promised()) log(item); });
await measure('not iterable', async () => { const number = 1; for await (const item of number); });
await measure('queued', () => drive(letters(), ['next'], ['next', 1], ['next'], ['next'], ['throw', 'late']));
await measure('return first', () => drive(letters(), ['return', Promise.resolve('r')], ['next']));
await measure('throw first', () => drive(letters(), ['throw', 't'], ['return', 'r']));
await measure('return later', () => drive(letters(), ['next'], ['return', 'r'], ['next']));
await measure('rejected return', () => drive(letters(), ['next'], ['return', Promise.reject('r')], ['next']));
await measure('yield*', () => drive(delegating(letters()), ['next'], ['next', 2], ['next'], ['next']));
await measure('yield* return', () => drive(delegating(letters()), ['next'], ['return', 'r'], ['next']));
await measure('yield* rejected return', () => drive(delegating(letters()), ['next'], ['return', Promise.reject('r')], ['next']));
await measure('yield* throw', () => drive(delegating(letters()), ['next'], ['throw', 't'], ['next']));
await measure('yield* array', () => drive(delegating([1, 2]), ['next'], ['return', 'r']));
await measure('yield* sync', () => drive(delegating(promised()), ['next'], ['next'], ['next']));
await measure('yield* without return', () => {
  const bare = { [Symbol.asyncIterator]: () => ({ next: () => ({ value: 1, done: false }) }) };
  return drive(delegating(bare), ['next'], ['return', 'r']);
});
await measure('fromAsync', async () => String(await Array.fromAsync(letters())));
await measure('fromAsync of an array', async () => String(await Array.fromAsync([1, Promise.resolve(2)], (n) => n * 2)));
