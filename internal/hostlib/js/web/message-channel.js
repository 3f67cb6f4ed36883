'use strict';
// MessageChannel. A port keeps the messages that arrive until it is started; each host delivers them in its own way.

const idl = require('web/idl');
const { EventTarget } = require('web/event-target');
const { defineHandlers, onListenersChanged, listenersOf } = require('web/listeners');
const { cloneMessage, transferSteps } = require('web/structured-clone');

const { slots, isBrowser, hostKey } = idl;

let portsMade = 0;

// A host has announce(state), which schedules the delivery of one more message, close(state) and listen(state, listeners).
const pageDelivery = {
  announce(state) {
    require('web/tasks').queueTask(`port ${state.age}`, 'MessagePort message', () => {
      if (state.isClosed) return;
      const { data, ports } = state.inbox.shift();
      require('web/dispatch').fire(state.port, require('web/host-events').messageEvent(data, { ports }));
    });
  },
  close(state) {
    state.isClosed = true;
  },
  // Setting onmessage starts a port, and addEventListener does not.
  listen(state, listeners) {
    if (listeners.some((listener) => listener.isHandler)) state.port.start();
  },
};

const delivery = () => (isBrowser ? pageDelivery : require('node/port-delivery'));

function receive(state, message) {
  if (state.isClosed) return;
  state.inbox.push(message);
  if (state.isStarted) delivery().announce(state);
}

class MessagePort extends EventTarget {
  constructor(key, state = { age: portsMade++, inbox: [], other: null, isStarted: false, isClosed: false }) {
    idl.requireHostKey('MessagePort', key);
    super();
    this[slots] = state;
    state.port = this;
  }

  [onListenersChanged](type) {
    if (type === 'message') delivery().listen(this[slots], listenersOf(this, type));
  }

  // The channel moves to a new object, and this one is left closed.
  [transferSteps]() {
    const state = this[slots];
    this[slots] = { port: this, inbox: [], other: null, isClosed: true };
    return new MessagePort(hostKey, state);
  }

  postMessage(value, transferOrOptions = undefined) {
    idl.requireArguments('MessagePort.postMessage', arguments.length, 'message');
    const message = cloneMessage('MessagePort.postMessage', value, transferOrOptions);
    const { other, isClosed } = this[slots];
    if (!isClosed && other !== null) receive(other, message);
  }

  start() {
    const state = this[slots];
    if (state.isStarted || state.isClosed) return;
    state.isStarted = true;
    state.inbox.forEach(() => delivery().announce(state));
  }

  close(callback = undefined) {
    delivery().close(this[slots], callback);
  }
}

class MessageChannel {
  constructor() {
    const port1 = new MessagePort(hostKey);
    const port2 = new MessagePort(hostKey);
    port1[slots].other = port2[slots];
    port2[slots].other = port1[slots];
    this[slots] = { port1, port2 };
  }
}

defineHandlers(MessagePort.prototype, ['message', 'messageerror']);
idl.exposeSlots(MessageChannel, ['port1', 'port2']);
idl.describeClass(MessagePort);
idl.describeClass(MessageChannel, ['port1', 'port2']);
if (!isBrowser) Object.assign(MessagePort.prototype, delivery().portMethods);

module.exports = { MessageChannel, MessagePort };
