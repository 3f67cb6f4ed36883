const { port1, port2 } = new MessageChannel();
let turn = 0;
(function count() {
  if (turn < 8) setImmediate(() => (console.log('immediate', ++turn), count()));
})();
port1.on('message', (n) => {
  console.log('port1', n);
  process.nextTick(() => console.log('tick'));
  if (n < 4) port1.postMessage(n + 1);
  else port1.close();
});
port2.on('message', (n) => {
  console.log('port2', n);
  Promise.resolve().then(() => port2.postMessage(n + 1));
});
port1.on('close', () => console.log('port1 closed'));
port2.on('close', () => console.log('port2 closed'));
port1.postMessage(1);
