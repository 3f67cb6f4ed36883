'use strict';
// The part of worker_threads that needs no second thread.

const { unsupported } = require('node/errors');
const { MessageChannel, MessagePort } = require('web/message-channel');
const { receiveMessageOnPort } = require('node/port-delivery');

function Worker() {
  throw unsupported('worker_threads.Worker');
}

function BroadcastChannel() {
  throw unsupported('BroadcastChannel');
}

module.exports = {
  isMainThread: true,
  threadId: 0,
  parentPort: null,
  workerData: null,
  MessageChannel,
  MessagePort,
  receiveMessageOnPort,
  Worker,
  BroadcastChannel,
};
