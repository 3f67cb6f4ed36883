setTimeout(function ring() {
  throw new Error('too `late`');
}, 100);
setTimeout(function never() {}, 900);
const end = Date.now() + 400;
while (Date.now() < end);

// want: Next is line 6: `while (Date.now() < end);`
// want: The loop on line 6 keeps the stack busy for 400 ms
// want: `ring` joins the task queue, where it must wait: the stack is busy. | sync | (top level) | task: ring, host: never
// want: `ring` runs at last, 300 ms late: the loop on line 6 kept the stack busy.
// want: Nothing catches `Error: too `late``.
// want: The uncaught error ends the program, with status 1. | timer |  | host: never
