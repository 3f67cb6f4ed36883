let fired = false;
setTimeout(() => {
  fired = true;
  console.log('timer');
}, 5);
const start = Date.now();
while (Date.now() - start < 40) await null;
console.log('fired?', fired);
