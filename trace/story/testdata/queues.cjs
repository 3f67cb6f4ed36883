async function steep() {
  await null;
  console.log('steeped');
}

const cancelled = setTimeout(function never() {}, 50);
setTimeout(function pour() {
  setImmediate(() => console.log('poured'));
}, 10);
clearTimeout(cancelled);
steep().then(() => process.nextTick(function last() {}));
process.nextTick(function first() {});
queueMicrotask(function second() {});

// want: Node starts a timer, and holds `never` until 50 ms at the earliest.
// want: `never` is cancelled, and will not run. | sync | (top level) clearTimeout | host: pour
// want: `steep` pauses on line 2
// want: `first` runs: Node empties the next-tick queue before it turns to microtasks.
// want: The rest of `steep` runs: the stack is empty, and it is first in the microtask queue
// want: The program prints `steeped`. | sync | steep console.log | microtask: second, host: pour
// want: The `then` callback on line 11 joins the microtask queue.
// want: The timer is due, so `pour` joins the task queue.
// want: `pour` runs: the stack is empty, no microtask is waiting, and the loop is in its timers phase.
// want: The `setImmediate` callback on line 8 joins the task queue, for the check phase.
// want: The program prints `poured`. | immediate
// want: Nothing is left to run
