// What the random programs call but do not declare. The test declares `seed` before this.
const below = (limit) => {
  seed = (seed * 48271 + 11) % 2147483647;
  return Math.floor(seed / 7) % limit;
};

const moments = [
  (run) => run(),
  (run) => process.nextTick(run),
  (run) => queueMicrotask(run),
  (run) => Promise.resolve().then().then(run),
  (run) => setImmediate(run),
  (run) => setTimeout(run, below(4)),
];
const atAnyMoment = (run) => moments[below(moments.length)](run);

const dawdle = () => {
  const until = performance.now() + below(3);
  while (performance.now() < until);
};

Object.assign(globalThis, {
  coin: () => below(2) === 0,
  howMany: () => below(4),
  change: (box) => atAnyMoment(() => (box.n = below(4))),
  promised: () => new Promise(atAnyMoment),
  maybePromised: () => (below(3) === 0 ? 1 : new Promise(atAnyMoment)),
  risky: () => new Promise((resolve, reject) => atAnyMoment(below(2) === 0 ? resolve : reject)),
  sometime(given) {
    dawdle();
    for (let calls = below(3); calls > 0; calls--) {
      atAnyMoment(() => (typeof given === 'function' ? given() : given.list.push(3)));
    }
  },
});
