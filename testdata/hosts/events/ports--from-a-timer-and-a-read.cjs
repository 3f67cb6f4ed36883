const { readFile } = require('node:fs');

const { port1, port2 } = new MessageChannel();
port2.on('message', (origin) => {
  console.log('message from', origin);
  if (origin === 'read') port2.close();
});
function send(origin) {
  setImmediate(() => console.log('immediate from', origin));
  port1.postMessage(origin);
}
setTimeout(() => send('timer'), 1);
setTimeout(() => setImmediate(send, 'immediate'), 60);
setTimeout(() => readFile(__filename, () => send('read')), 120);
