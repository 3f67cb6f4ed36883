let ticks = 0;
const interval = setInterval(() => {
  if (++ticks === 10) {
    clearInterval(interval);
    console.log('tenth tick');
  }
}, 5);
setTimeout(() => console.log('timeout'), 53);
