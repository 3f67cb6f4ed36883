'use strict';
// The part of worker_threads that needs no second thread.

const { lacking } = require('node/lacking');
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
  ...lacking(
    'worker_threads',
    `Worker BroadcastChannel markAsUncloneable markAsUntransferable isMarkedAsUntransferable moveMessagePortToContext
    postMessageToThread getEnvironmentData setEnvironmentData`,
  ),
};
