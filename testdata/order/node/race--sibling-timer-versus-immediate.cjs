setTimeout(() => {
  setImmediate(() => console.log('immediate'));
}, 5);
for (const until = performance.now() + 0.5; performance.now() < until; );
setTimeout(() => console.log('second timer'), 5);
