'use strict';
// The kinds of event that report on the host's own work.

const { slots } = require('web/idl');
const { Event, defineEventClass } = require('web/event');

function define(name, defaults) {
  exports[name] = defineEventClass(name, Event, defaults);
}

define('MessageEvent', { data: null, origin: '', lastEventId: '', source: null, ports: Object.freeze([]) });
define('ErrorEvent', { message: '', filename: '', lineno: 0, colno: 0, error: undefined });
define('PromiseRejectionEvent', { promise: undefined, reason: undefined });
define('ProgressEvent', { lengthComputable: false, loaded: 0, total: 0 });
define('PageTransitionEvent', { persisted: false });
define('PopStateEvent', { state: null });
define('HashChangeEvent', { oldURL: '', newURL: '' });
define('StorageEvent', { key: null, oldValue: null, newValue: null, url: '', storageArea: null });

// Unlike the constructor, this keeps undefined as data.
exports.messageEvent = (data, init) => {
  const event = new exports.MessageEvent('message', init);
  event[slots].data = data;
  return event;
};
