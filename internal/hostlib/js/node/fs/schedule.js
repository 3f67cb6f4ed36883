'use strict';

// Runs an operation's work when its I/O ends. `label` names the API in the trace. Work that is several
// requests to the thread pool, one after another, has a method `turns` that counts them. It may have
// a `signal` that aborts it.

// `done` gets an error and a result, as a Node callback does. `callback` is the
// program's own function, after which the trace names the job.
function later(label, work, done, callback) {
  const finish = () => {
    let result;
    try {
      if (work.signal?.aborted) throw require('node/errors').abortError(work.signal.reason);
      result = work();
    } catch (error) {
      done(error);
      return;
    }
    done(null, result);
  };
  if (work.signal?.aborted) finish();
  else binding.io(label, finish, 1, work.turns?.() ?? 1, '', callback);
}

// `prepare` returns the work. What it throws rejects the promise.
function promised(label, prepare) {
  return new Promise((resolve, reject) => {
    later(label, prepare(), (error, result) => (error ? reject(error) : resolve(result)));
  });
}

module.exports = { later, promised };
