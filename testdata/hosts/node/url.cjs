const querystring = require('node:querystring');
const url = require('node:url');
const attempt = require('./support/attempt.cjs');

const address = new URL('../c d?x=1&y=é#top', 'https://user:pw@Bücher.example:443/a/b/');
console.log(address, JSON.stringify(address));
address.searchParams.append('z', 'a b&c');
address.searchParams.delete('x');
Object.assign(address, { port: '8080', hash: '', pathname: 'new path', protocol: 'http' });
console.log(address.href, address.origin);
address.search = '?fresh=%zz+1';
console.log(address.searchParams, URL.canParse('nope'), URL.parse('/a', 'ws://[::1]').host, new URL('data:,x').origin);
attempt(() => new URL('/only/a/path'));
attempt(() => new URL());

const params = new URLSearchParams({ b: 1, a: [2, 3] });
params.append('b', 'again');
params.sort();
console.log(`${params}`, params.size, params.getAll('b'), params.get('none'), params.has('b', '2'), Object.fromEntries(params));
params.set('b', "~!'()");
console.log(`${params}`, [...params.keys()], new URLSearchParams('?a&=b&&c==').toString(), new URLSearchParams());
attempt(() => new URLSearchParams([['one']]));
attempt(() => params.append('one'));

console.log(querystring.parse('a=1&a=2&a=3&b=x+y%21&c&=d&e=%E0%A4%A'), querystring.parse('a:1;b:2', ';', ':', { maxKeys: 1 }));
console.log(querystring.stringify({ a: [1, 'x y'], b: null, c: {}, 'é': true, d: [] }), querystring.escape("a b!'*"));

for (const each of ['/a/b?x=1', 'http://u:p@HOST:81?q=a b#h', 'mailto:me@example.org', '//a/b', 'rel/a b', 'http://[::1]:2/', '*']) {
  console.log(JSON.stringify(url.parse(each)));
}
console.log(url.parse('/search?q=1', true).query, url.parse('/', true).query, url.format({ protocol: 'https', hostname: 'h', port: 1, pathname: 'p', query: { a: 1 } }));
console.log(url.resolve('/one/two', 'three'), url.resolve('http://h/a', '/b'), url.format(address, { auth: false, search: false, unicode: true }));
console.log(url.pathToFileURL('/a b/#c%').href, url.fileURLToPath('file:///a%20b'), url.domainToASCII('é.example'));
attempt(() => url.fileURLToPath('https://h/'));
