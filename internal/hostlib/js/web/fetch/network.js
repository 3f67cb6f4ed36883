'use strict';
// The network that fetch and XMLHttpRequest see. Nothing is sent: the engine makes up each reply, and says so.

const { slots } = require('web/idl');
const { Headers } = require('web/fetch/headers');

function isDataURL(url) {
  return url.startsWith('data:');
}

// Gives { failed, status, statusText, type, body, delayMs }. A page's own address may name a file of the project.
function replyTo(method, url) {
  return binding.simulateReply(method, url);
}

function headersOf(reply) {
  const headers = new Headers();
  headers[slots].pairs.push(['content-type', reply.type]);
  headers[slots].isImmutable = true;
  return headers;
}

// Calls back when the reply arrives. Gives a handle that cancels that.
function whenArrived(label, reply, steps) {
  return require('web/tasks').queueIO(label, reply.delayMs, steps);
}

module.exports = { isDataURL, replyTo, headersOf, whenArrived };
