'use strict';

// Only this machine can be looked up, as servers do before they listen.

const { unsupported } = require('node/errors');
const { lacking } = require('node/lacking');
const { validateFunction } = require('node/validate');

const QUERIES = `lookupService Resolver getServers setServers resolve resolve4 resolve6 resolveAny resolveCname resolveMx
  resolveNs resolveSrv resolveTxt reverse`;

function lookup(hostname, options, callback = options) {
  if (hostname !== 'localhost') throw unsupported(`dns.lookup of ${hostname}`);
  validateFunction(callback, 'callback');
  const found = { address: '127.0.0.1', family: 4 };
  const report = () => (options?.all ? callback(null, [found]) : callback(null, found.address, found.family));
  binding.io('dns.lookup', report, 1, 1, '', callback);
}

module.exports = { lookup, ...lacking('dns', QUERIES), promises: lacking('dns/promises', `lookup ${QUERIES}`) };
