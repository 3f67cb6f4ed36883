function tally() {
  tally.calls++;
}
tally.calls = 0;
everySecond(tally);
console.log(tally.calls);

/* expected
6: sync output
1: unknown callback; may run; everySecond is not visible here, so it may call this now, later or never.
unknown at 1: code that is not followed can reach this function, and may call it and those that it uses at any time
unknown at 5: everySecond is not visible here, so it may print or schedule more
complete: false
*/
