process.on('uncaughtException', (error) => console.log('handled', error));
process.nextTick(() => {
  throw 'tick';
});
process.nextTick(() => console.log('second tick'));
queueMicrotask(() => console.log('microtask'));
setTimeout(() => console.log('timer'), 0);
setImmediate(() => console.log('immediate'));
for (const until = Date.now() + 30; Date.now() < until; );
