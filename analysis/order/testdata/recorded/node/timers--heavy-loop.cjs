setTimeout(() => console.log('timer'), 0);
let sum = 0;
for (let i = 0; i < 1e9; i++) sum += i;
console.log('summed');
setImmediate(() => console.log('immediate'));
Promise.resolve().then(() => console.log('micro'));
