setTimeout(() => console.log('unreferenced, but due in the last turn'), 5).unref();
setTimeout(() => console.log('never'), 500).unref();
setImmediate(() => {
  for (const until = Date.now() + 40; Date.now() < until; );
});
