const path = require('node:path');
const attempt = require('./support/attempt.cjs');

for (const each of ['', '.', '..', '/', '//a', 'a/', './', '/a/b.tar.gz', '.rc', 'a/.b.c/', '/../x/./y//', '../../a/..', 'a//b.']) {
  console.log(JSON.stringify([each, path.normalize(each), path.dirname(each), path.basename(each), path.extname(each), path.parse(each)]));
}
console.log(path.join(), path.join('', 'a', '../..', 'b/'), path.resolve('/a', 'b', '/c', '../d/'), path.basename('a/b.js', '.js'));
console.log([path.relative('/a/b', '/a/c/d'), path.relative('/a', '/a'), path.relative('/', '/a'), path.relative('.', __filename)]);
console.log(path.format({ dir: 'a', name: 'b', ext: 'c' }), path.format({ root: '/', base: 'b' }), path.resolve() === process.cwd());
console.log(path.matchesGlob('a/b/c.js', '**/*.{js,ts}'), path.matchesGlob('a/b', '*'), path.matchesGlob('.rc', '*'));
attempt(() => path.join('a', undefined));
attempt(() => path.resolve(1));

const { win32 } = path;
for (const each of ['C:', 'c:a', 'C:\\a\\..\\b.txt', 'C:/a/b/', '\\\\host\\share\\a\\b', '//host/share', '\\a', 'a/b\\c']) {
  console.log(JSON.stringify([each, win32.normalize(each), win32.dirname(each), win32.isAbsolute(each), win32.join(each, 'x')]));
}
console.log(win32.parse('C:\\a\\b.txt'), win32.format({ dir: 'C:\\a', name: 'b', ext: '.c' }), win32.basename('C:\\a.js', '.js'));
console.log(win32.resolve('C:\\a', 'D:\\b', 'c:x', 'y'), win32.relative('C:\\A\\b', 'c:\\a\\Cd'), win32.toNamespacedPath('C:\\a'));
