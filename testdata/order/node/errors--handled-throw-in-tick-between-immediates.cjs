process.on('uncaughtException', (error) => console.log('handled', error));
setImmediate(() => {
  process.nextTick(() => {
    throw 'tick';
  });
  process.nextTick(() => console.log('second tick'));
});
setImmediate(() => console.log('sibling'));
