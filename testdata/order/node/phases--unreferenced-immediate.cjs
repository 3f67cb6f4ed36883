setImmediate(() => console.log('runs, as the timer keeps the loop alive')).unref();
setTimeout(() => {
  const last = setImmediate(() => console.log('never runs')).unref();
  console.log('timer', last.hasRef());
}, 50);
