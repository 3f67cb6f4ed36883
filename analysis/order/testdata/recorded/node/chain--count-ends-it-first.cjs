const end = Date.now() + 5000;
let rounds = 0;
function spin() {
  rounds++;
  if (Date.now() < end && rounds < 300) process.nextTick(spin);
  else console.log('end', rounds);
}
spin();
