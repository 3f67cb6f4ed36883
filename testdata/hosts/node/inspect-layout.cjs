const { inspect, format, formatWithOptions } = require('node:util');

const range = (length, item) => Array.from({ length }, (_, index) => item(index));
console.log(range(120, (index) => index ** 2));
console.log(range(26, (index) => 'w'.repeat(index % 7)), range(8, (index) => ({ index })));
console.log(range(9, (index) => '日本語😀'.slice(0, index % 4)), Object.assign([1, , , 4], { extra: 1 }), new Array(500));
console.log({ text: 'a long line of text\n'.repeat(5), quotes: [`'`, `'"`, `'"\``], control: '\x00\x1b\t\\\ud800' });

const ring = { name: 'ring', list: [] };
ring.list.push(ring, new Map([[ring, ring.list]]));
console.log(ring);

const nested = { b: { c: { d: { e: [1, 2] } } }, a: 1234567.891, get g() { return 5; } };
for (const options of [
  { depth: 0 }, { depth: null }, { compact: false }, { compact: true, breakLength: 30 }, { compact: 1 }, { sorted: true },
  { colors: true }, { getters: true }, { numericSeparator: true }, { breakLength: Infinity, depth: 9 },
]) {
  console.log(inspect(nested, options));
}
console.log(inspect([1, 2, 3], { maxArrayLength: 1 }), inspect('abcdef', { maxStringLength: 2 }), inspect([1], true));
console.log({ custom: { [inspect.custom]: (depth) => `depth ${depth}\nsecond line` }, other: { [inspect.custom]: () => [1] } });

class NotFound extends Error {}
const withFrames = (error, frames) => Object.assign(error, { stack: error.stack.split('\n')[0] + frames });
const cause = withFrames(new RangeError('inner'), '');
console.log(withFrames(Object.assign(new NotFound('gone', { cause }), { status: 404 }), '\n    at somewhere'));
console.log({ failure: withFrames(new AggregateError([cause], 'all'), '\n    at somewhere') });

const cyclic = {};
cyclic.self = cyclic;
console.log(format('%s %s %s %s %s', 1n, -0, Symbol('s'), { toString: () => 'own' }, new (class Plain { a = {}; })()));
console.log(format('%d %d %i %f %j %j %%s %x', '0x10', {}, '12.9px', '1e3', [undefined], cyclic, 'left'), format('%s', new Date(0)));
console.log(formatWithOptions({ colors: true }, '%s %O', 1, 2, null), format(), format('', 1), format('%%', 1), format('%%'));
