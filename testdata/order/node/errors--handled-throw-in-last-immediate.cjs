process.on('uncaughtException', (error) => console.log('handled', error));
setImmediate(() => {
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('next immediate'));
  throw 'first';
});
