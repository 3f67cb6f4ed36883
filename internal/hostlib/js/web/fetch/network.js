'use strict';
// The network that fetch and XMLHttpRequest see. Nothing is sent: the engine makes up each reply, and says so.

const { slots } = require('web/idl');
const { Headers } = require('web/fetch/headers');

const USUAL_LATENCY_MS = 50;

function isDataURL(url) {
  return url.startsWith('data:');
}

// Gives { failed, status, statusText, type, body }. A page's own address may name a file of the project.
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
function whenArrived(label, url, steps) {
  return require('web/tasks').queueIO(label, isDataURL(url) ? 1 : USUAL_LATENCY_MS, steps);
}

module.exports = { USUAL_LATENCY_MS, isDataURL, replyTo, headersOf, whenArrived };
