export function attach(socket) {
  socket.on('ask', () => {}); //» on ⇒ its callback runs on its event · when the other side sends it, or the connection changes //» () => ⇒ runs on its event · when the other side sends it, or the connection changes
  socket.emit('tell', () => {}); //» () => ⇒ runs after sync code · acknowledgement, once the other side has answered
}
export function tick() {} //» function tick() ⇒ runs in more than one way · timer, set up on line 4 of socket-server.js; or whenever code elsewhere calls it
export function guess(server) {
  server.on('connection', (socket) => { //» on ⇒ its callback runs on an event · listener, each time 'connection' happens: an emitter calls it inside emit, and a page or a socket from a task //» (socket) => ⇒ runs on an event · listener, each time 'connection' happens: an emitter calls it inside emit, and a page or a socket from a task
    socket.on('ask', () => {}); //» on ⇒ its callback runs on an event · listener, each time 'ask' happens: an emitter calls it inside emit, and a page or a socket from a task //» () => ⇒ runs on an event · listener, each time 'ask' happens: an emitter calls it inside emit, and a page or a socket from a task
  });
}
