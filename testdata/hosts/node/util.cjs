const util = require('node:util');
const attempt = require('./support/attempt.cjs');

const halve = (number, callback) => callback(number % 2 ? new Error('odd') : null, number / 2);
util.promisify(halve)(4).then(console.log);
util.promisify(halve)(3).catch((error) => console.log(error.message));
util.callbackify(async (value) => value)('back', console.log);
util.callbackify(() => Promise.reject(0))((error) => console.log(error.code, error.reason));
process.nextTick(console.log, 'tick');
attempt(() => util.promisify(Object.assign(() => {}, { [util.promisify.custom]: function own() {} })));
attempt(() => util.promisify('text'));
attempt(() => util.promisify(halve).name);
attempt(() => util.inherits(function Child() {}, null));

const pairs = [
  [[1, { a: NaN }], [1, { a: NaN }]], [0, -0], [{ a: undefined }, {}], [[, 1], [undefined, 1]], [new Date(1), new Date(2)],
  [new Set([{}, 1]), new Set([1, {}])], [new Map([[{}, 1]]), new Map([[{}, 2]])], [new Error('a'), new Error('a')],
  [Object.create(null), {}], [Buffer.from('a'), Buffer.from('a')], [Object(1), Object(2)], [/a/g, /a/g], [new URL('a:1'), new URL('a:2')],
];
console.log(pairs.map(([a, b]) => util.isDeepStrictEqual(a, b)).join());

const options = { verbose: { type: 'boolean', short: 'v' }, out: { type: 'string', short: 'o', multiple: true }, n: { type: 'string', default: '1' } };
attempt(() => util.parseArgs({ options, allowPositionals: true, tokens: true, args: ['-voa', '--out=b', 'x', '--out', 'c', '--', '-v'] }));
for (const args of [['--nope'], ['--out'], ['--verbose=1'], ['x']]) attempt(() => util.parseArgs({ options, args }));
console.log([util.styleText(['bold', 'red'], 'x', { validateStream: false }), util.styleText('red', 'x')]);
console.log(util.stripVTControlCharacters('\x1b[1;31mplain\x1b[0m'), util.getSystemErrorName(-2), util.toUSVString('a\ud800'));
(function caller() {
  const [{ functionName, lineNumber, scriptName }] = util.getCallSites();
  console.log(functionName, lineNumber, scriptName === __filename);
})();
