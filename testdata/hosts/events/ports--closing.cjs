const { port1, port2 } = new MessageChannel();
port2.on('message', (message) => console.log('got', message));
port2.once('close', () => console.log('receiver closed'));
port1.postMessage(1);
port1.postMessage(2);
port1.close(() => console.log('sender closed'));
port1.postMessage(3);
setImmediate(() => {
  console.log('first immediate');
  setImmediate(() => {
    console.log('second immediate');
    setImmediate(() => console.log('third immediate'));
  });
});
