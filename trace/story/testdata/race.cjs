setTimeout(function timer() {});
setImmediate(function immediate() {});

// want: `timer` goes first in this run, but `immediate` could have, since
// want: The timer is due, so `timer` joins the task queue. | sync |  | task: timer, task: immediate
// want: `immediate` runs: the stack is empty, no microtask is waiting, and the loop is in its check phase
