// request: {"method": "GET", "path": "/hello?name=Ada", "headers": [["X-Trace", "1"]]}
// request: {"method": "POST", "path": "/echo", "headers": [["Content-Type", "text/plain"]], "body": "añb"}
// request: {"method": "PUT", "path": "/iterate", "body": "[1,2]"}
// request: {"method": "GET", "path": "/file"}
// request: {"method": "HEAD", "path": "/hello"}
// request: {"method": "DELETE", "path": "/misuse"}
const { createReadStream } = require('node:fs');
const { createServer } = require('node:http');
const { pipeline } = require('node:stream');
const attempt = require('./support/attempt.cjs');

const routes = {
  '/hello'(request, response) {
    response.setHeader('X-Answer', [1, 2]);
    response.end('hello', () => console.log('sent'));
    console.log(response.getHeaders(), response.headersSent, response.writableEnded);
  },
  '/echo'(request, response) {
    request.on('data', (chunk) => console.log('data', chunk, response.write(chunk, () => console.log('written'))));
    request.on('end', () => response.end());
  },
  async '/iterate'(request, response) {
    for await (const chunk of request) response.writeHead(201, 'Made', { 'Content-Type': 'application/json' }).write(chunk);
    response.end();
  },
  '/file': (request, response) => pipeline(createReadStream('files/nested/config.json'), response, (error) => console.log('piped', error)),
  '/misuse'(request, response) {
    attempt(() => response.setHeader('bad name', 1));
    attempt(() => response.setHeader('name', 'a\nb'));
    attempt(() => response.writeHead(42));
    attempt(() => response.end({}));
    response.statusCode = 204;
    response.on('error', (error) => console.log(error.code)).end('dropped');
    attempt(() => response.setHeader('late', 1));
    attempt(() => response.write('late'));
  },
};

const server = createServer((request, response) => {
  const { method, url, headers } = request;
  console.log(method, url, headers['x-trace'], headers['content-type'], headers['content-length'], request.complete);
  for (const event of ['end', 'close']) request.on(event, () => console.log('request', event));
  for (const event of ['finish', 'close']) response.on(event, () => console.log('response', event));
  process.nextTick(console.log, 'tick');
  queueMicrotask(() => console.log('microtask'));
  routes[url.split('?')[0]](request, response);
});
server.listen(3000, '127.0.0.1', () => console.log('listening', server.listening));
