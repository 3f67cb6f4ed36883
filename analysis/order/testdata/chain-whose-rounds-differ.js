const end = Date.now() + 60;
const tally = { rounds: 0 };
function spin() {
  tally.rounds++;
  if (Date.now() < end) process.nextTick(spin);
  else console.log('many?', tally.rounds > 1000);
}
spin();

/* expected
5: nextTick block; may run; This chain of callbacks holds the thread for about 60 ms.
6: nextTick "many? false"; may run
unknown at 5: this depends on the clock, which is not known here, so both ways are followed
unknown at 5: this may repeat any number of times, so nothing after its first rounds is certain
complete: false
*/
