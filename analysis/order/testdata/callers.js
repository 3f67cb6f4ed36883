const RUN = Symbol('run');

class Job {
  #name = 'job';

  constructor() {
    console.log('new', this.#name);
  }

  // function: Job.start
  start() {
    this[RUN]();
  }

  [RUN]() {
    setImmediate(() => console.log('running'));
  }
}

// function: submit
function submit() {
  new Job().start();
}

function Legacy() {}

// function: Legacy.queueBoth
Legacy.prototype.queueBoth = function () {
  process.nextTick(() => console.log('tick'));
  Promise.resolve().then(() => console.log('promise'));
};

// function: visit
function visit(rows) {
  let count = 0;
  rows.forEach((row) => console.log('row', count++));
  console.log('visited', count);
  rows.forEach(async (row) => console.log(await row));
  console.log('started');
}

/* expected
# Job.start
16: immediate callback
16: immediate "running"
complete: true
# submit
7: sync "new job"
16: immediate callback
16: immediate "running"
complete: true
# Legacy.queueBoth
29: nextTick callback; racing
29: nextTick "tick"; racing
30: microtask callback; racing
30: microtask "promise"; racing
race of 29 and 30: the tick comes first if the function is called from a task, and the promise if it is called from a microtask
complete: true
# visit
36: sync output; may run; may repeat
37: sync output
39: sync "started"
38: sync callback; may run; forEach calls this at once, any number of times.
38: microtask output; may run
unknown at 38: code that is not followed can reach this function, and may call it and those that it uses at any time
complete: false
*/
