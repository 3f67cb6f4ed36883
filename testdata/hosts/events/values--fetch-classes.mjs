async function countTicks(name, promise) {
  let isSettled = false;
  promise.then(() => (isSettled = true), () => (isSettled = true));
  let ticks = 0;
  for (; !isSettled; ticks++) await null;
  console.log(name, ticks);
}
await countTicks('text', new Response('a').text());
await countTicks('empty', new Response().text());
await countTicks('data URL', fetch('data:,a'));
await countTicks('aborted', fetch('data:,a', { signal: AbortSignal.abort() }));
await fetch('/relative').catch((error) => console.log(error.message, error.cause.code));

const headers = new Headers([['X-B', ' 1 '], ['x-a', '2']]);
headers.append('x-b', '3');
console.log([...headers], headers.has('X-A'), headers.get('none'));
const request = new Request('https://example.org/a?b#c', { method: 'post', body: new URLSearchParams({ q: 'a b' }) });
console.log(request.method, request.url, request.headers.get('content-type'), (await request.formData()).get('q'), request.bodyUsed);
const response = Response.json({ ok: 1 }, { status: 404 });
console.log(response.ok, response.headers.get('content-type'), await response.clone().bytes(), await response.json());
await response.json().catch((error) => console.log(error.message));
console.log(await (await fetch('data:text/plain;base64,aGk=')).text());
