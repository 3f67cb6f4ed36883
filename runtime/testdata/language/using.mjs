async function work() {
  using first = { [Symbol.dispose]: () => console.log('first') };
  await using second = { [Symbol.asyncDispose]: async () => console.log('second') };
  console.log('body');
}
work().then(() => console.log('done'));
console.log('sync');

{
  using rows = (function* () {
    try {
      yield 1;
    } finally {
      console.log('generator closed');
    }
  })();
  rows.next();
}
