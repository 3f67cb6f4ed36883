'use strict';

// What Node's process object says about itself. The figures are simulated, and the same on every run.

const MEGABYTE = 2 ** 20;

function memoryUsage() {
  return { rss: 40 * MEGABYTE, heapTotal: 6 * MEGABYTE, heapUsed: 4 * MEGABYTE, external: MEGABYTE, arrayBuffers: 0 };
}

memoryUsage.rss = () => memoryUsage().rss;

const RESOURCE_NAMES = { timer: 'Timeout', immediate: 'Immediate', io: 'FSReqCallback' };

function getBuiltinModule(id) {
  require('node/validate').validateString(id, 'id');
  if (!require('node/module').isBuiltin(id)) return undefined;
  return binding.loadBuiltin(id.startsWith('node:') ? id : `node:${id}`);
}

const LOCAL_TIME = /^([gs]et(FullYear|Month|Date|Day|Hours|Minutes|TimezoneOffset)|to(Date|Time)?String)$/;
let isLocalTimeGuarded = false;

/** The engine's dates are in UTC, which must not pass for the zone that `process.env.TZ` names. */
function guardLocalTime(variables) {
  isLocalTimeGuarded = true;
  for (const name of Object.getOwnPropertyNames(Date.prototype).filter((each) => LOCAL_TIME.test(each))) {
    const inUTC = Date.prototype[name];
    Date.prototype[name] = function (...args) {
      if (!/^((Etc\/)?(UTC|GMT))?$/i.test(variables.TZ ?? '')) throw require('node/errors').unsupported(`Local time in ${variables.TZ}`);
      return inUTC.apply(this, args);
    };
  }
}

function setVariable(variables, name, value) {
  if (name === 'TZ' && !isLocalTimeGuarded) guardLocalTime(variables);
  return Reflect.set(variables, name, `${value}`);
}

module.exports = {
  env: new Proxy({}, { set: setVariable }),
  versions: { node: require('core/process').version.slice(1), v8: '13.6.233.8' },
  release: { name: 'node' },
  features: { inspector: false, typescript: 'strip' },
  memoryUsage,
  getBuiltinModule,
  getActiveResourcesInfo: () => binding.activeKinds().flatMap((kind) => RESOURCE_NAMES[kind] ?? []),
};
