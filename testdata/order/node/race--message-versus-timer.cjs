const { port1, port2 } = new MessageChannel();
port2.once('message', () => console.log('message'));
setTimeout(() => console.log('timer'), 0);
port1.postMessage(1);
