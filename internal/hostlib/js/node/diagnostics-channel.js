'use strict';

const { lacking } = require('node/lacking');
const { validateFunction } = require('node/validate');
const nextTick = require('node/ticks')('diagnostics_channel');

const TRACING_EVENTS = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

const channels = new Map();

class Channel {
  #subscribers = [];

  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }

  subscribe(subscriber) {
    validateFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    this.#subscribers = this.#subscribers.filter((_, at) => at !== index);
    return index >= 0;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        nextTick(() => binding.reportError(error));
      }
    }
  }

  runStores(message, fn, self, ...args) {
    this.publish(message);
    return fn.apply(self, args);
  }
}
Object.assign(Channel.prototype, lacking('diagnostics_channel.Channel', 'bindStore unbindStore'));

function channel(name) {
  if (!channels.has(name)) channels.set(name, new Channel(name));
  return channels.get(name);
}

// Libraries trace their calls through one of these. With no way to subscribe, it only has to make the calls.
function tracingChannel(name) {
  const call = (fn, _context, self, ...args) => fn.apply(self, args);
  return {
    ...Object.fromEntries(TRACING_EVENTS.map((event) => [event, channel(`tracing:${name}:${event}`)])),
    hasSubscribers: false,
    traceSync: call,
    tracePromise: call,
    traceCallback: (fn, _position, ...rest) => call(fn, ...rest),
    ...lacking('diagnostics_channel.TracingChannel', 'subscribe unsubscribe'),
  };
}

module.exports = {
  Channel,
  channel,
  tracingChannel,
  hasSubscribers: (name) => channel(name).hasSubscribers,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
