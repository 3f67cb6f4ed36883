const sleep = (ms, v) =>
  new Promise((r) => setTimeout(r, ms, v));
const q = [];
let busy = false;
const add = (n, p) => {
  const d = Promise.withResolvers();
  q.push({ n, p, d });
  q.sort((a, b) => b.p - a.p || a.n.localeCompare(b.n));
  drain();
  return d.promise;
};
async function drain() {
  if (busy) return;
  busy = true;
  while (q.length) {
    const j = q.shift();
    console.log('run', j.n);
    j.d.resolve(await sleep(5, j.n));
  }
  busy = false;
}
console.log(
  await Promise.all([
    add('x', 0),
    add('c', 1),
    add('b', 1),
    add('z', 5),
  ]),
);
