const spin = (ms) => {
  for (const until = Date.now() + ms; Date.now() < until; );
};
const first = setTimeout(() => console.log('cleared'), 100);
setTimeout(() => console.log('due at 140'), 140);
spin(80);
setTimeout(() => console.log('due at 180, in the list that was due at 100'), 100);
clearTimeout(first);
spin(160);
