const { port1, port2 } = new MessageChannel();
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
port2.on('message', (n) => {
  Promise.resolve().then(() => console.log('microtask', n));
  process.nextTick(() => console.log('tick', n));
  if (n === 2) port1.close();
  throw new Error(`message ${n}`);
});
port2.on('close', () => console.log('closed'));
port1.postMessage(1);
port1.postMessage(2);
