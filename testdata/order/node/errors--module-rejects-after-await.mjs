process.on('exit', (code) => console.log('exit', code));
await new Promise((resolve) => setTimeout(resolve));
let chain = Promise.resolve();
for (let tick = 1; tick < 9; tick++) chain = chain.then(() => console.log('microtask', tick));
throw new Error('failed');
