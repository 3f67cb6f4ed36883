const { pbkdf2Sync } = require('node:crypto');
const { createServer } = require('node:http');

const digest = (password) => pbkdf2Sync(password, 'salt', 600_000, 32, 'sha256').toString('hex');

createServer((request, response) => {
  if (request.url === '/login') response.end(digest('example'));
  else response.end('ok');
}).listen(8080, '127.0.0.1');
