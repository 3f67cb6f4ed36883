const { MessageChannel, receiveMessageOnPort } = require('node:worker_threads');

const first = new MessageChannel();
const second = new MessageChannel();
second.port1.onmessage = ({ data }) => console.log('second', data);
first.port1.addEventListener('message', ({ data }) => console.log('first', data));
second.port2.postMessage('a');
first.port2.postMessage('taken early');
first.port2.postMessage(new Map([['b', new Date(0)]]));
second.port2.postMessage('c');
first.port2.postMessage('d');
console.log(receiveMessageOnPort(first.port1), first.port1.hasRef(), first.port2.hasRef());
first.port2.close();
setImmediate(() => {
  console.log('immediate');
  second.port1.unref();
});
