let round = 0;
const interval = setInterval(() => {
  console.log('round', ++round);
  if (round === 2) return clearInterval(interval);
  for (const until = Date.now() + 70; Date.now() < until; );
  setTimeout(() => console.log('70 + 70 ms after round 1'), 70);
}, 100);
