const end = Date.now() + 60;
let rounds = 0;
setTimeout(() => console.log('timer', Date.now() >= end), 0);
function spin() {
  rounds++;
  if (Date.now() < end) Promise.resolve().then(spin);
  else console.log('released', rounds > 10);
}
spin();
console.log('started');
