function race(name, specifier) {
  let ticks = 0;
  const count = () => ++ticks < 100 && queueMicrotask(count);
  queueMicrotask(count);
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('immediate'));
  return import(specifier).then(() => console.log(name, ticks), () => console.log(name, 'fails', ticks));
}
const cases = [
  ['built-in', 'node:events'],
  ['module', './graph/even.mjs'],
  ['again', './graph/even.mjs'],
  ['CommonJS', './files/legacy.cjs'],
  ['top-level await', './graph/slow.mjs'],
  ['throwing', './graph/throws.mjs'],
  ['absent', './graph/absent.mjs'],
];
cases.forEach(([name, specifier], index) => setTimeout(race, 100 * index, name, specifier));
