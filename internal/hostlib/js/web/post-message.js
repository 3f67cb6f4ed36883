'use strict';
// window.postMessage, from a page to itself.

const { requireArguments } = require('web/idl');
const { fire } = require('web/dispatch');
const { messageEvent } = require('web/host-events');
const { cloneMessage } = require('web/structured-clone');
const { queueTask } = require('web/tasks');

function postMessage(message, targetOrOptions = {}, transfer = undefined) {
  requireArguments('Window.postMessage', arguments.length, 'message');
  const options =
    typeof targetOrOptions === 'object' ? { ...targetOrOptions } : { targetOrigin: targetOrOptions, transfer };
  const target = `${options.targetOrigin ?? '/'}`;
  const { data, ports } = cloneMessage('Window.postMessage', message, options);
  const { origin } = require('web/location').location;
  if (target !== '*' && target !== '/' && target !== origin && !target.startsWith(`${origin}/`)) {
    binding.write(2, `The message for ${target} is dropped: this page's origin is ${origin}.\n`);
    return;
  }
  queueTask('posted messages', 'postMessage', () => {
    fire(globalThis, messageEvent(data, { origin, source: globalThis, ports }));
  });
}

module.exports = { postMessage };
