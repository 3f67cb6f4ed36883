let round = 0;
const interval = setInterval(() => {
  const current = ++round;
  console.log('round', current);
  setTimeout(() => console.log('timeout of round', current), 0);
  if (round === 3) clearInterval(interval);
}, 0);
