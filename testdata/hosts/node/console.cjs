const { Writable } = require('node:stream');

console.group('outer');
console.info('one\ntwo', { nested: { a: 1 } });
console.groupCollapsed();
console.debug('deeper');
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.count();
console.count('hits');
console.countReset();
console.count();
console.dir({ a: { b: { c: {} } } }, { depth: 0 });
console.dir('text');
console.table([{ name: 'Ada', age: 36 }, { name: '李雷', tags: [1, 2, 3, 4] }, 'loose']);
console.table({ first: { a: 1, b: 2 }, second: { b: 3 } }, ['b']);
console.table([[1, 2], [3]]);
console.table(new Map([['key', { a: 1 }]]));
console.table(new Set(['only']));
console.table([]);
console.table('plain');

const shouting = new Writable({
  write(chunk, encoding, callback) {
    process.stdout.write(String(chunk).toUpperCase());
    callback();
  },
});
const own = new console.Console({ stdout: shouting, groupIndentation: 4 });
own.group('own');
own.error('%d problems', 2);
own.assert(false, 'checked %s', 'it');
own.assert(false);
own.assert(true, 'never');
