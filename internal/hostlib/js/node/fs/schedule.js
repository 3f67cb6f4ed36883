'use strict';

// Runs an operation's work when its I/O ends. `label` names the API in the trace.

// How many requests to the thread pool an operation makes, one after another. Each takes a turn of the loop.
const TURNS = { readFile: 4, writeFile: 3, appendFile: 3, truncate: 3, rm: 2, cp: 4 };

// `done` gets an error and a result, as a Node callback does. `callback` is the
// program's own function, after which the trace names the job.
function later(label, work, done, { callback, isByDescriptor } = {}) {
  const turns = isByDescriptor ? 1 : (TURNS[label.slice(label.lastIndexOf('.') + 1)] ?? 1);
  const finish = () => {
    let result;
    try {
      result = work();
    } catch (error) {
      done(error);
      return;
    }
    done(null, result);
  };
  binding.io(label, finish, 1, turns, '', callback);
}

// `prepare` returns the work. What it throws rejects the promise.
function promised(label, prepare, isByDescriptor) {
  return new Promise((resolve, reject) => {
    later(label, prepare(), (error, result) => (error ? reject(error) : resolve(result)), { isByDescriptor });
  });
}

module.exports = { later, promised };
