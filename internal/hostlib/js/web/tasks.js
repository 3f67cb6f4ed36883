'use strict';
// A page's tasks. Those of one source run in order; the browser picks which source to serve.

const { runAsHost } = require('web/callbacks');

function queueTask(source, label, steps) {
  return binding.queueTask(source, label, () => runAsHost(steps));
}

// A task that usually goes ahead of those already waiting, though it may not.
function queueUrgentTask(source, label, steps) {
  return binding.queueTask(source, label, () => runAsHost(steps), 0, 0, true);
}

function queueTimerTask(label, delay, steps) {
  return binding.setTimer(label, () => runAsHost(steps), [], undefined, delay, false);
}

// Work that ends at any time, and usually after `usualMs`. Pieces that share a source end in order.
function queueIO(label, usualMs, steps, source = undefined) {
  return binding.io(label, () => runAsHost(steps), usualMs, 0, source);
}

module.exports = { queueTask, queueUrgentTask, queueTimerTask, queueIO };
