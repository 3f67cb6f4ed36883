setImmediate(() => {
  setTimeout(() => console.log('timer'), 0);
  setImmediate(() => console.log('next turn'));
  for (const until = Date.now() + 40; Date.now() < until; );
});
setImmediate(() => console.log('same turn'));
