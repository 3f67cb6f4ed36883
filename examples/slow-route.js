const { createServer } = require('node:http');

const tickets = Array.from({ length: 12_000 }, (_, id) => ({ id, owner: `owner ${id}` }));
const owners = () => tickets.filter((a, at) => tickets.findIndex((b) => b.owner === a.owner) === at);

const server = createServer((request, response) => response.end(request.url === '/owners' ? `${owners().length}` : 'ok'));
server.listen(0, '127.0.0.1', async () => {
  const get = (path) => fetch(`http://127.0.0.1:${server.address().port}${path}`);
  await Promise.all([get('/owners'), get('/health')]);
  server.close();
  server.closeAllConnections();
});
