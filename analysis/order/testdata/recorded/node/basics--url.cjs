const url = new URL('../b?x=1&y=a+b#top', 'https://Example.com:443/a/c/');
queueMicrotask(() => {
  for (const [name, value] of url.searchParams) console.log(name, value);
});
url.searchParams.set('page', 2);
url.pathname += '/d e';
console.log(url.href, url.origin, new URLSearchParams('q=tea').get('q'));
try {
  new URL('no address');
} catch (error) {
  console.log(error.code);
}
