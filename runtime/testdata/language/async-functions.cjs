// What lowering an async function to a generator must not show.
async function outer() {
  const mine = arguments;
  const seen = async (own = arguments.length) => (async () => [mine === arguments, own, { arguments }.arguments[0]])();
  return seen('own');
}
async function sloppy() {
  var yield = 4;
  return { yield };
}
async function* rows() {}
const AsyncFunction = outer.constructor;
const AsyncGeneratorFunction = rows.constructor;

function defaults(arrow = () => {}, plain = function () {}, named = function own() {}, Class = class {}, later = async () => {}) {
  return [arrow, plain, named, Class, later].map((each) => each.name);
}

(async () => {
  console.log(await outer('given'), await sloppy(), defaults());
  console.log(outer.prototype, rows() instanceof rows, Object.getPrototypeOf(AsyncFunction) === Function);
  await rows.prototype.next.call({}).catch((error) => console.log(error.name));

  new AsyncFunction('a', 'await a; console.log("made", a); await a; console.log("made again")')(1);
  await Promise.resolve().then(() => console.log('between'));
  for await (const row of new AsyncGeneratorFunction('a', 'b', 'yield a; yield await b')(1, Promise.resolve(2))) console.log(row);

  const resource = (name) => ({ [Symbol.dispose]: () => console.log('released', name) });
  let round = 0;
  for (using a = resource('a'), b = resource('b'); round < 2; round++) console.log('round');
  loop: for (using c = resource('c'); ; ) break loop;
  try {
    for (using d = resource('d'); ; ) throw new Error('thrown');
  } catch (error) {
    console.log(error.message);
  }
})();
