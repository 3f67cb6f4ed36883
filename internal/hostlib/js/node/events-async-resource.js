'use strict';
// An emitter whose listeners run in the async context in which it was made.

const EventEmitter = require('node/events');
const { AsyncResource } = require('node/async-hooks');

const resource = Symbol('resource');

class EventEmitterAsyncResource extends EventEmitter {
  constructor(options = undefined) {
    super(typeof options === 'string' ? undefined : options);
    this[resource] = new AsyncResource(typeof options === 'string' ? options : (options?.name ?? new.target.name));
    this[resource].eventEmitter = this;
  }

  get asyncResource() {
    return this[resource];
  }

  get asyncId() {
    return this[resource].asyncId();
  }

  get triggerAsyncId() {
    return this[resource].triggerAsyncId();
  }

  emit(...args) {
    return this[resource].runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this[resource].emitDestroy();
  }
}

module.exports = EventEmitterAsyncResource;
