const RESOLUTION_MS = 1e3;
const TICK_MS = (RESOLUTION_MS >> 1) - 1;
const LIMIT_MS = 2 * 1000;
const EARLY_MS = -100;

// function: start
function start() {
  setTimeout(() => console.log('limit'), LIMIT_MS);
  setTimeout(() => console.log('tick'), TICK_MS);
  setTimeout(() => console.log('early'), TICK_MS + EARLY_MS);
}

/* expected
# start
10: timer callback
10: timer "early"
9: timer callback
9: timer "tick"
8: timer callback
8: timer "limit"
complete: true
*/
