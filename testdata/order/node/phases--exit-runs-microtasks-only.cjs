process.on('exit', () => {
  Promise.resolve().then(() => console.log('promise'));
  process.nextTick(() => console.log('tick'));
  process.exitCode = '4';
});
process.once('beforeExit', () => process.nextTick(() => console.log('a tick does not revive the loop')));
