process.on('exit', () => console.log('skipped'));
process.on('uncaughtExceptionMonitor', (error) => console.log('monitor', error.message));
process.on('uncaughtException', () => {
  throw new Error('second');
});
throw new Error('first');
