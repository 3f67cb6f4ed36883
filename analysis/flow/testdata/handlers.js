const http = require('http');
const { WebSocketServer } = require('ws');

function helper() {} // handler: request > >
http.createServer((incoming) => { // handler: request
  incoming.on('end', () => helper()); // handler: request >
});

new WebSocketServer().on('connection', (socket) => {
  socket.on('message', () => {}); // handler: request
});

bus.subscribe('topic', () => {}); // handler: request
cache.get('/key', () => {}); // handler: none
exports.show = (req, res) => {}; // handler: request
process.on('SIGINT', () => {}); // handler: none
addEventListener('load', () => {}); // handler: none
addEventListener('scroll', () => {}); // handler: event
setTimeout(() => {}, 5); // handler: none

function poll() { // handler: timer
  setTimeout(() => poll(), 5);
}
