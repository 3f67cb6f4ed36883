'use strict';

module.exports = function queueMicrotask(callback) {
  if (typeof callback !== 'function') {
    if (!binding.isBrowser()) throw require('node/errors').invalidArgType('callback', 'function', callback);
    throw new TypeError("Failed to execute 'queueMicrotask' on 'Window': parameter 1 is not of type 'Function'.");
  }
  binding.queueMicrotask('queueMicrotask', callback);
};
