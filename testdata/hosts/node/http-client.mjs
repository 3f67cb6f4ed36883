import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const server = http.createServer(async (request, response) => {
  const body = await text(request);
  console.log(request.method, request.url, request.headers['content-length'], request.headers['x-id'], [body]);
  if (request.url === '/drop') request.socket.destroy();
  else if (request.url === '/never') response.on('close', () => console.log('the client left'));
  else response.setHeader('Set-Cookie', ['a=1', 'b=2']).end(`got ${body}`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();
const origin = `http://127.0.0.1:${port}`;

const [response] = await once(http.get(`${origin}/first`), 'response');
console.log(response.statusCode, Object.keys(response.headers), response.headers['set-cookie'], await text(response));
const [posted] = await once(http.request({ host: '127.0.0.1', port, method: 'POST', headers: { 'X-Id': 7 } }).end('body'), 'response');
console.log(await text(posted));
const fetched = await fetch(`${origin}/fetched`, { method: 'PUT', body: 'é', headers: { 'X-Id': '8' } });
console.log(fetched.status, fetched.headers.getSetCookie(), await fetched.text());
await once(http.get(`${origin}/drop`), 'response').catch((error) => console.log(error.code, error.message));
await once(http.get(`${origin}/never`, { signal: AbortSignal.timeout(100) }), 'response').catch((error) => console.log(error.name));
await new Promise((resolve) => setTimeout(resolve, 50));

await once(http.createServer().listen(port, '127.0.0.1'), 'listening').catch((error) => console.log(error.code, error.syscall));
server.close((error) => console.log('closed', error, server.address()));
