process.nextTick(function tick() {});
queueMicrotask(function microtask() {});
queueMicrotask(function another() {});
await new Promise((resolve) => setTimeout(resolve, 20));
process.exit(3);

// want: The top level pauses on line 4
// want: `microtask` runs: a module is itself evaluated in a microtask
// want: `another` runs: once microtasks have begun, their queue is emptied before any next-tick callback.
// want: `tick` runs: next-tick callbacks run as soon as the stack is empty
// want: The code after the `await` on line 4 runs
// want: The program exits with status 3.
