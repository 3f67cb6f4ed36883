'use strict';

// A traced program can signal only itself.

const process = require('core/process');

const NUMBERS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGABRT: 6, SIGKILL: 9, SIGUSR2: 12, SIGTERM: 15 };

// A shell reports a death by signal as 128 plus its number.
const dieOf = (name) => binding.exit('exited', 128 + NUMBERS[name]);

function kill(pid, signal = 'SIGTERM') {
  const name = Object.keys(NUMBERS).find((known) => known === signal || NUMBERS[known] === signal);
  if (pid !== process.pid) throw require('node/errors').unsupported('process.kill of another process');
  if (signal === 0) return true;
  if (name === undefined) throw require('node/errors').unsupported(`The signal ${signal}`);
  if (name === 'SIGKILL' || process.listenerCount(name) === 0) dieOf(name);
  const handle = binding.queueTask('signal', name, () => process.emit(name, name, NUMBERS[name]));
  // A signal's listener does not keep Node alive.
  binding.setRef(handle, false);
  return true;
}

module.exports = { kill, abort: () => dieOf('SIGABRT') };
