'use strict';
// How Node delivers a MessagePort's messages. Each poll phase visits the ports from the oldest to the newest, and
// empties each. So a reply to an older port waits for the next turn of the loop, and one to a newer port does not.

const { slots } = require('web/idl');
const { dispatch } = require('web/dispatch');
const { Event } = require('web/event');
const { messageEvent } = require('web/host-events');
const listeners = require('web/listeners');

// A port that keeps sending to itself gives way after this many messages.
const MOST_PER_VISIT = 1000;
const FULL_VISIT_MS = 2;

// The ports with a delivery queued, once for each message.
const expected = [];
const closed = [];
let closing = [];
let visited = null;
let deliveredInVisit = 0;
let isDelivering = false;

function takeNextPort() {
  const ahead = expected.filter((state) => visited === null || state.age >= visited.age);
  const state = (ahead.length > 0 ? ahead : expected).reduce((a, b) => (b.age < a.age ? b : a));
  expected.splice(expected.indexOf(state), 1);
  return state;
}

function deliverOne() {
  const state = takeNextPort();
  deliveredInVisit = state === visited && deliveredInVisit < MOST_PER_VISIT ? deliveredInVisit + 1 : 1;
  if (deliveredInVisit === MOST_PER_VISIT) binding.block('MessagePort messages', FULL_VISIT_MS);
  visited = state;
  isDelivering = true;
  if (state.inbox.length > 0 && !state.hasEnded) {
    const { data, ports } = state.inbox.shift();
    dispatch(state.port, messageEvent(data, { ports }));
  } else if (state.isOrphaned) {
    close(state);
  }
  binding.checkpoint();
  isDelivering = false;
  if (expected.length === 0) visited = null;
}

function announce(state) {
  const isVisitOver = state === visited && deliveredInVisit >= MOST_PER_VISIT;
  const waitsForNextPoll = isDelivering && (state.age < visited.age || isVisitOver);
  expected.push(state);
  const handle = binding.queueTask('ports', 'MessagePort message', deliverOne, 0, 0, false, waitsForNextPoll);
  binding.setRef(handle, state.isRefed === true);
}

function setRef(state, isRefed) {
  if (isRefed === (state.isRefed === true) || (isRefed && state.isClosed)) return;
  state.isRefed = isRefed;
  binding.hold(isRefed ? 1 : -1);
  if (isRefed) state.traceId = binding.listen({ event: 'message', target: 'a MessagePort, which keeps Node alive' });
  else binding.unlisten(state.traceId);
}

// A port that is closed by its own listener still gets the rest of its messages. The other end closes after its own.
function close(state, callback) {
  if (typeof callback === 'function') state.port.once('close', callback);
  if (state.isClosed) return;
  setRef(state, false);
  state.isClosed = true;
  state.hasEnded = !isDelivering || visited !== state;
  closed.push(state);
  binding.queueClose('MessagePort close', finishClosing);
}

// Of the ports that were closed in one turn, libuv takes the last first.
function finishClosing() {
  if (closing.length === 0) closing = closed.splice(0);
  const { port, other } = closing.pop();
  dispatch(port, new Event('close'));
  if (other.isClosed) return;
  other.isOrphaned = true;
  if (other.isStarted || other.inbox.length === 0) announce(other);
}

function listen(state, current) {
  setRef(state, current.length > 0);
  if (current.length > 0) state.port.start();
}

function addNodeListener(port, type, callback, once) {
  require('node/validate').validateFunction(callback, 'listener');
  if (listeners.findListener(port, type, callback, false) === undefined) {
    listeners.addListener(port, { type, callback, capture: false, once, takesData: true });
  }
  return port;
}

// In Node a port also has an emitter's methods, whose listeners get the data in place of an event.
const portMethods = {
  on(type, callback) {
    return addNodeListener(this, type, callback, false);
  },
  addListener(type, callback) {
    return this.on(type, callback);
  },
  once(type, callback) {
    return addNodeListener(this, type, callback, true);
  },
  off(type, callback) {
    this.removeEventListener(type, callback);
    return this;
  },
  removeListener(type, callback) {
    return this.off(type, callback);
  },
  removeAllListeners(only) {
    for (const type of only === undefined ? this.eventNames() : [only]) {
      for (const listener of listeners.listenersOf(this, type)) listeners.removeListener(this, listener);
    }
    return this;
  },
  emit(type, data) {
    const hadListeners = this.listenerCount(type) > 0;
    dispatch(this, Object.assign(new Event(type), { data }));
    return hadListeners;
  },
  eventNames() {
    return listeners.typesOf(this);
  },
  listenerCount(type) {
    return listeners.listenersOf(this, type).length;
  },
  ref() {
    setRef(this[slots], true);
  },
  unref() {
    setRef(this[slots], false);
  },
  hasRef() {
    return this[slots].isRefed === true;
  },
};

function receiveMessageOnPort(port) {
  if (port?.[slots]?.inbox === undefined) {
    throw require('node/errors').codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  }
  const message = port[slots].inbox.shift();
  return message === undefined ? undefined : { message: message.data };
}

module.exports = { announce, close, listen, portMethods, receiveMessageOnPort };
