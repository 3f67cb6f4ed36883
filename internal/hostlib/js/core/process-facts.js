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

module.exports = {
  env: new Proxy({}, { set: (variables, name, value) => Reflect.set(variables, name, `${value}`) }),
  versions: { node: require('core/process').version.slice(1), v8: '13.6.233.8' },
  release: { name: 'node' },
  features: { inspector: false, typescript: 'strip' },
  memoryUsage,
  getBuiltinModule,
  getActiveResourcesInfo: () => binding.activeKinds().flatMap((kind) => RESOURCE_NAMES[kind] ?? []),
};
