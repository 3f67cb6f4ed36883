'use strict';

// A page's timers. Their IDs count from 1, and the two kinds share them.

const handles = [undefined];

function start(label, handler, timeout, args, repeats) {
  const text = typeof handler === 'function' ? undefined : String(handler);
  const callback = text === undefined ? handler : () => require('web/scripts').runText(text);
  return handles.push(binding.setTimer(label, callback, args, globalThis, +timeout, repeats)) - 1;
}

function setTimeout(handler, timeout = 0, ...args) {
  return start('setTimeout', handler, timeout, args, false);
}

function setInterval(handler, timeout = 0, ...args) {
  return start('setInterval', handler, timeout, args, true);
}

function clearTimeout(id = 0) {
  binding.cancel(handles[id | 0]);
}

function clearInterval(id = 0) {
  clearTimeout(id);
}

module.exports = { setTimeout, setInterval, clearTimeout, clearInterval };
