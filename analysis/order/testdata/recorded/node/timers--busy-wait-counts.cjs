const start = Date.now();
let laps = 0;
while (Date.now() - start < 60) laps++;
console.log('worked', laps > 0);
