'use strict';
// A controller whose signal also carries a priority for scheduler.postTask.

const { slots, exposeSlots, describeClass } = require('web/idl');
const { AbortController, AbortSignal } = require('web/abort');
const { Event } = require('web/event');
const { fire } = require('web/dispatch');
const { defineHandlers } = require('web/listeners');
const { USUAL_PRIORITY, checkPriority, reprioritize } = require('web/scheduler');

class TaskSignal extends AbortSignal {}

class TaskPriorityChangeEvent extends Event {
  constructor(type, init) {
    super(type, init);
    this[slots].previousPriority = init.previousPriority;
  }
}

class TaskController extends AbortController {
  constructor(init = undefined) {
    super();
    Object.setPrototypeOf(this.signal, TaskSignal.prototype);
    this.signal[slots].priority = checkPriority('TaskController', init?.priority ?? USUAL_PRIORITY);
  }

  setPriority(priority) {
    const { signal } = this;
    const previousPriority = signal.priority;
    if (checkPriority('TaskController.setPriority', priority) === previousPriority) return;
    signal[slots].priority = priority;
    reprioritize(signal);
    fire(signal, new TaskPriorityChangeEvent('prioritychange', { previousPriority }));
  }
}

exposeSlots(TaskSignal, ['priority']);
exposeSlots(TaskPriorityChangeEvent, ['previousPriority']);
defineHandlers(TaskSignal.prototype, ['prioritychange']);
for (const Class of [TaskSignal, TaskPriorityChangeEvent, TaskController]) describeClass(Class);

module.exports = { TaskController, TaskSignal, TaskPriorityChangeEvent };
