'use strict';
// The part of worker_threads that needs no second thread.

const { lacking, lackingValues } = require('node/lacking');
const { MessageChannel, MessagePort } = require('web/message-channel');
const { receiveMessageOnPort } = require('node/port-delivery');

module.exports = {
  isMainThread: true,
  threadId: 0,
  parentPort: null,
  workerData: null,
  MessageChannel,
  MessagePort,
  receiveMessageOnPort,
  ...lacking('worker_threads', 'Worker BroadcastChannel moveMessagePortToContext getEnvironmentData setEnvironmentData'),
};
lackingValues(module.exports, 'worker_threads', 'markAsUncloneable markAsUntransferable isMarkedAsUntransferable');
