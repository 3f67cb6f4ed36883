// Node loads this file before the user's code, in each process and worker of a recorded command.
// It only observes, and writes what it sees to a log. The Go side maps, judges and words it.
// This one file must parse in a Node that is too old to be recorded, so that it can say so.
'use strict';

const OLDEST_NODE = 22;
const MARK = Symbol.for('runswhen');

function start() {
  // The thread that runs module hooks is Node's own, and a recording within a recording needs one set of hooks.
  if (require('node:worker_threads').isInternalThread || MARK in process) return;
  const { settings, write } = require('./log.cjs');
  if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) return write({ kind: 'old', text: process.version });

  Object.defineProperty(process, MARK, { value: {} });
  require('./maps.cjs');
  require('./console.cjs');
  require('./groups.cjs');
  if (settings.plan) {
    require('./operations.cjs');
  } else {
    require('./stalls.cjs');
    require('./ending.cjs');
  }
  require('./tracker.cjs').start();
}

try {
  start();
} catch (error) {
  // Whatever Node refuses us, as it does under --permission, the program must still run.
  try {
    require('./log.cjs').write({ kind: 'failed', text: String(error) });
  } catch (_unwritable) {}
}
for (const file of Object.keys(require.cache)) if (file.startsWith(__dirname)) delete require.cache[file];
