setTimeout(() => {
  setTimeout(() => console.log('overdue timer'), 0);
  setImmediate(() => console.log('immediate'));
  for (const until = Date.now() + 40; Date.now() < until; );
}, 0);
