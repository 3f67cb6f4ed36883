'use strict';

const nothing = null;
const user = { profile: {}, count: 1, list: [], get fixed() { return 1; } };
const frozen = Object.freeze({ a: 1 });
let missing;
class Shape {}
const circle = { child: { list: [] } };
circle.child.list.push(circle);

const faults = [
  () => nothing.name,
  () => missing.name,
  () => new Map([1]),
  () => new WeakMap().set(1, 1),
  () => `${Object.create(null)}`,
  () => (1).toFixed(101),
  () => decodeURIComponent('%'),
  () => new RegExp('('),
  () => user.profile.address.city,
  () => user.list[0].id,
  () => nothing.run(),
  () => missing[0],
  () => missing[user.count](),
  () => (nothing.name = 1),
  () => (user.profile.address.city = 1),
  () => user.profile.address.visits++,
  () => user.profile.save(),
  () => user.profile.save(1, 2),
  () => user.count(),
  () => user.profile(),
  () => user['list'].first(),
  () => user.list.map((x) => x).first(),
  () => user.list[0](),
  () => missing(),
  () => missing(1),
  () => (() => {})().then(),
  () => String(1).then(),
  () => undeclared(),
  () => new missing(),
  () => new user.profile(1),
  () => Shape(),
  () => { const { name } = missing; },
  () => { const { name } = nothing; },
  () => (({ id }) => id)(),
  () => (function (first, { id }) {})(),
  () => { const { city } = user.profile.address; },
  () => { const [first] = user; },
  () => { for (const item of user.profile); },
  () => { for (const item of missing); },
  () => [...user.count],
  () => { early; let early; },
  () => { const once = 1; eval('once = 2'); },
  () => (frozen.a = 2),
  () => (frozen.b = 2),
  () => delete frozen.a,
  () => new (class extends Shape { constructor() { this.x = 1; } })(),
  () => [].reduce((a, b) => a + b),
  () => [1].map(),
  () => 1n + 1,
  () => new Array(-1),
  () => new Date(NaN).toISOString(),
  () => Object.keys(nothing),
  () => JSON.stringify(circle),
  () => (function recurse() { recurse(); })(),
  ...['', '{', '{a:1}', '{"a" 1}', '{"a":1,}', '[1 2]', '[1,]', '"abc', 'not json', '<html><body>Not found</body></html>', '{"a":1}}',
    '{\n  "a": tru,\n  "b": "some more text"\n}', undefined, {}, '01', '-', '"\\x"', "{'a':1}"].map((text) => () => JSON.parse(text)),
];

for (const fault of faults) {
  try {
    fault();
    console.log('no error');
  } catch (error) {
    console.log(`${error.name}: ${error.message}`, error instanceof Error, error.constructor === globalThis[error.name]);
  }
}

Promise.resolve(null)
  .then((value) => value.id)
  .catch(({ message }) => console.log(message));
