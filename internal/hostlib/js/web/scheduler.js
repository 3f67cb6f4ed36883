'use strict';
// scheduler.postTask and scheduler.yield. Their order among themselves is fixed, and that among other tasks is not.
// So each adds a turn to the event loop, and a turn runs whichever is the most urgent by then.

const { slots, hostKey, requireHostKey, wrongType, failure, describeClass } = require('web/idl');

const PRIORITIES = ['user-blocking', 'user-visible', 'background'];
const USUAL_PRIORITY = 'user-visible';
const BACKGROUND_WAIT = 1;

// The tasks that are ready, oldest first. Each has a priority or a signal with one, and isContinuation.
const ready = [];
// The task that is running, or whose microtasks are. A yield takes on its priority and its signal.
let current;
let hasBackgroundTurn = false;

const priorityOf = (task) => task.priority ?? task.signal?.[slots].priority ?? USUAL_PRIORITY;
const rankOf = (task) => 2 * PRIORITIES.indexOf(priorityOf(task)) + (task.isContinuation ? 0 : 1);
const isBackground = (task) => priorityOf(task) === 'background';
const labelOf = (task) => (task.isContinuation ? 'scheduler.yield' : 'scheduler.postTask');

function runMostUrgent(candidates) {
  if (candidates.length > 0) {
    current = candidates.reduce((best, task) => (rankOf(task) < rankOf(best) ? task : best));
    ready.splice(ready.indexOf(current), 1);
    current.run();
    binding.checkpoint();
    current = undefined;
  }
  addBackgroundTurn();
}

function takeTurn() {
  runMostUrgent(ready.filter((task) => !isBackground(task)));
}

function takeBackgroundTurn() {
  hasBackgroundTurn = false;
  if (ready.every(isBackground)) runMostUrgent(ready);
}

// Background tasks share one turn, which comes at any time once no other task of the scheduler waits.
function addBackgroundTurn() {
  if (hasBackgroundTurn || ready.length === 0 || !ready.every(isBackground)) return;
  hasBackgroundTurn = true;
  binding.io(labelOf(ready[0]), takeBackgroundTurn, BACKGROUND_WAIT);
}

function addTurn(task) {
  if (isBackground(task)) addBackgroundTurn();
  else if (priorityOf(task) === 'user-blocking' || task.isContinuation) binding.queuePrioritized(labelOf(task), takeTurn);
  else binding.queueTask('scheduler', labelOf(task), takeTurn);
}

function schedule(task, callback, delay) {
  return new Promise((resolve, reject) => {
    task.signal?.throwIfAborted();
    task.run = () => {
      try {
        resolve(callback());
      } catch (error) {
        reject(error);
      }
    };
    const enqueue = () => {
      ready.push(task);
      addTurn(task);
    };
    let timer;
    if (delay > 0) timer = binding.setTimer('scheduler.postTask delay', enqueue, [], undefined, delay, false);
    else enqueue();
    if (task.signal === undefined) return;
    require('web/abort').whenAborted(task.signal, (reason) => {
      if (timer !== undefined) binding.cancel(timer);
      if (ready.includes(task)) ready.splice(ready.indexOf(task), 1);
      reject(reason);
    });
  });
}

function checkPriority(place, priority) {
  if (PRIORITIES.includes(priority)) return priority;
  throw new TypeError(failure(place, `The provided value '${priority}' is not a valid enum value of type TaskPriority.`));
}

class Scheduler {
  constructor(key) {
    requireHostKey('Scheduler', key);
  }

  postTask(callback, options = undefined) {
    try {
      if (typeof callback !== 'function') throw wrongType('Scheduler.postTask', 1, 'Function');
      const { delay, priority, signal } = options ?? {};
      if (priority !== undefined) checkPriority('Scheduler.postTask', priority);
      return schedule({ priority, signal, isContinuation: false }, callback, Number(delay));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  yield() {
    return schedule({ priority: current?.priority, signal: current?.signal, isContinuation: true }, () => {}, 0);
  }
}

describeClass(Scheduler);

// Gives a turn at its new priority to each task that follows the signal.
function reprioritize(signal) {
  for (const task of ready) if (task.signal === signal && task.priority === undefined) addTurn(task);
}

module.exports = { Scheduler, scheduler: new Scheduler(hostKey), USUAL_PRIORITY, checkPriority, reprioritize };
