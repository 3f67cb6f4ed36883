process.on('uncaughtException', (error, origin) => console.log(error, origin));
let chain = Promise.resolve();
for (let tick = 1; tick < 8; tick++) chain = chain.then(() => console.log('microtask', tick));
process.nextTick(() => console.log('next tick'));
throw 'failed';
