import { Server } from 'socket.io';
import { attach, tick } from './socket-handlers.js';
new Server().on('connection', (socket) => attach(socket)); //» on ⇒ its callback runs on its event · when the other side sends it, or the connection changes //» (socket) => ⇒ runs on its event · when the other side sends it, or the connection changes
setInterval(tick, 50); //» setInterval ⇒ its callback runs after sync code · timer, repeating, each time no sooner than 50 ms //» tick ⇒ runs after sync code · timer, repeating, each time no sooner than 50 ms
