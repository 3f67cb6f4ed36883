const { port1, port2 } = new MessageChannel();
port2.once('message', () => console.log('message'));
setImmediate(() => console.log('immediate'));
port1.postMessage(1);
