async function* g() {
  yield 1;
  yield 2;
}
Array.fromAsync(g()).then((v) => console.log(v));
Array.fromAsync([Promise.resolve(1), 2], async (x) => x * 2).then((v) => console.log(v));
let p = Promise.resolve();
for (let i = 0; i < 12; i++) p = p.then(() => console.log(i));
