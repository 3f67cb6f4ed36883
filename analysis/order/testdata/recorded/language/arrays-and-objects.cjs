const list = [5, 1, 10, 3];
console.log(
  list.toSorted(),
  list.toSorted((a, b) => b - a),
  list.at(-1),
  list.findLast((n) => n > 4),
  list.with(0, 0),
);
console.log(list.splice(1, 2, 'x'), list, list.concat([[1]], 2).flat(), list.flatMap((n) => [n, n]).lastIndexOf(5));
console.log([3, 1, 2].sort((a, b) => (console.log('comparing', a, b), a - b)));
console.log(
  new Array(2).fill(0).map((_, i) => i),
  [, 1].length,
  [NaN].includes(NaN),
  [NaN].indexOf(NaN),
  list.reduceRight((a, b) => a + b),
);
console.log(
  Object.entries({ b: 1, a: 2 }),
  Object.fromEntries(new Map([[1, 2]])),
  Object.assign({}, { a: 1 }, { a: 2 }),
);
console.log(Object.groupBy([1, 2, 3], (n) => (n % 2 ? 'odd' : 'even')));
console.log(JSON.stringify({ a: [1, undefined], b: { toJSON: () => 'x"' }, c() {} }, null, 2));
console.log(JSON.parse('{"b":[1,2.5e1,null],"a":"\\u00e9"}'), structuredClone({ when: [new Map([[1, 2]])] }));
try {
  JSON.parse('{');
} catch (error) {
  console.log(error.name);
}
const visits = new WeakMap([[list, 1]]);
console.log(visits.get(list), visits.has({}), Symbol('s').description, Reflect.ownKeys({ [Symbol.iterator]: 1, z: 1 }));
console.log('%s has %d items, %o', 'cart', 3, [1]);
console.table([{ a: 1 }]);
console.group('group');
console.count();
console.groupEnd();
process.stdout.write('one ');
process.stdout.write('line\n');
