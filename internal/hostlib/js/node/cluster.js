'use strict';

// A traced program is always the primary, and can start no worker.

const { lacking } = require('node/lacking');

module.exports = {
  isPrimary: true,
  isMaster: true,
  isWorker: false,
  ...lacking('cluster', 'Worker setupPrimary fork disconnect on'),
};
