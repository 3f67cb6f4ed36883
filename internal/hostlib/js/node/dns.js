'use strict';

// Only this machine and plain addresses can be looked up, as servers do before they listen.

const { unsupported } = require('node/errors');
const { lacking } = require('node/lacking');
const { validateFunction, validateString } = require('node/validate');

const QUERIES = `lookupService Resolver getServers setServers resolve resolve4 resolve6 resolveAny resolveCaa resolveCname
  resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTxt reverse getDefaultResultOrder
  setDefaultResultOrder`;

// An address needs no query, so it is found at once.
function find(hostname) {
  validateString(hostname, 'hostname');
  const family = binding.ipVersion(hostname);
  if (family === 0 && hostname !== 'localhost') throw unsupported(`dns.lookup of ${hostname}`);
  return [family === 0 ? { address: '127.0.0.1', family: 4 } : { address: hostname, family }, family !== 0];
}

function lookup(hostname, options, callback = options) {
  const [found, isAtOnce] = find(hostname);
  validateFunction(callback, 'callback');
  const report = () => (options?.all ? callback(null, [found]) : callback(null, found.address, found.family));
  if (isAtOnce) binding.nextTick('dns.lookup', report, undefined, undefined, callback);
  else binding.io('dns.lookup', report, 1, 1, '', callback);
}

function promiseLookup(hostname, options) {
  const [found, isAtOnce] = find(hostname);
  const result = options?.all ? [found] : found;
  return new Promise((resolve) => (isAtOnce ? resolve(result) : binding.io('dns.lookup', () => resolve(result), 1, 1)));
}

lookup[Symbol.for('nodejs.util.promisify.custom')] = promiseLookup;

module.exports = { lookup, ...lacking('dns', QUERIES), promises: { lookup: promiseLookup, ...lacking('dns/promises', QUERIES) } };
