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
