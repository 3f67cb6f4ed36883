function* numbers() {
  try {
    const reply = yield 1;
    yield* [reply, 3];
    yield 4;
  } finally {
    console.log('closed');
  }
}
const [first, second = 'default', ...rest] = numbers();
console.log(first, second, rest);
const [only] = numbers();
const { a: { b = 2 } = {}, ['c' + 1]: computed, ...others } = { c1: only, d: 4, e: 5 };
console.log(b, computed, others, { ...others, ...null, ...'hi' });
const range = {
  *[Symbol.iterator]() {
    for (let i = 0; i < 3; i++) yield i;
  },
};
console.log(
  Math.max(...range),
  [...'a😀'].length,
  Array.from(range, (n) => n * 2),
  new Set([...range, 1]),
);
const tag = (strings, ...values) => strings.raw.join('|') + values.join();
console.log(tag`a${1}\n${2}`);
const stock = new Map([['tea', 1]]).set('cake', 2);
for (const [name, count] of stock) {
  if (count < 3) stock.set(`${name}+`, count + 2);
  stock.delete(name);
  console.log(name, stock.size);
}
