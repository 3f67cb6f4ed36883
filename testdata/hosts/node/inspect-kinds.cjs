const { inspect, types } = require('node:util');

class Point {
  x = 1;
}
class Registry extends Map {}
class Path extends Array {}
const keys = new Map([['a', 1], ['b', 2]]).keys();
keys.next();
const values = [
  new Point(), Point, Registry, new Registry([[1, { deep: { deeper: {} } }]]), Path.of(1, 2), new Set([[1]]),
  keys, keys, new Map([[1, 2]]).entries(), new Set([1]).values(), new Set([1]).entries(), new Set().values(), [].values(),
  new WeakMap(), new WeakSet(), new Date(0), new Date(NaN), /a+/giu,
  new Number(-0), new String('ab'), new Boolean(false), Object(Symbol('s')), Object(2n),
  new Uint8Array(3), new Float64Array([0.5]), new BigInt64Array(1), new ArrayBuffer(2), new DataView(new ArrayBuffer(2), 1),
  (function () { return arguments; })(1, 'b'),
  function named() {}, () => {}, async function waits() {}, function* yields() {}, async function* streams() {},
  function bound() {}.bind(null), Object.assign(() => {}, { extra: true }), Math.max,
  (function* () {})(), (async function* () {})(),
  new Proxy({ through: 1 }, {}), Promise.resolve({ a: [1] }), new Promise(() => {}),
  Object.create(null), Object.create({ inherited: 1 }), { [Symbol.toStringTag]: 'Tagged' }, Point.prototype, Math, JSON,
  { get a() { return 1; }, set b(value) {}, get c() { return 1; }, set c(value) {} }, { [Symbol('key')]: 1, 'a-b': 2, $: 3 },
];
for (const value of values) {
  console.log(value, Object.keys(types).filter((name) => name !== 'isCryptoKey' && types[name](value)).sort().join(' '));
}
console.log([...keys], inspect(new Proxy([1], {}), { showProxy: true }));
console.log(inspect([Object.assign(new Array(20000), { 5: 1, é: 2 }), new Uint8Array(20000)], { maxArrayLength: 3 }));
console.log('ab'.match(/(b)/), /(?<x>a)/.exec('a'));
for (const tag of ['Shop', 'Sho', 'Cart']) console.log(new (class ShopCart { get [Symbol.toStringTag]() { return tag; } })());
