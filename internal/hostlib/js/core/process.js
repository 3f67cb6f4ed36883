'use strict';

// Node's process object. What few programs use is loaded on first use.

const EventEmitter = require('node/events');

const prototype = Object.create(EventEmitter.prototype, {
  constructor: { value: function process() {}, writable: true, configurable: true },
  [Symbol.toStringTag]: { value: 'process', configurable: true },
});
const process = Object.create(prototype);
EventEmitter.call(process);

let exitCode;

Object.defineProperty(process, 'exitCode', {
  enumerable: true,
  get: () => exitCode,
  set(code) {
    const number = typeof code === 'string' && code !== '' && Number.isInteger(+code) ? +code : (code ?? undefined);
    if (number !== undefined && !Number.isInteger(number)) require('node/validate').validateInteger(number, 'code');
    exitCode = number;
  },
});

process._exiting = false;
process.env = {};
process.argv = ['/usr/bin/node', binding.mainPath()];

process.nextTick = function nextTick(callback, ...args) {
  if (typeof callback !== 'function') throw require('node/errors').invalidArgType('callback', 'function', callback);
  if (!process._exiting) binding.nextTick('process.nextTick', callback, args);
};

process.exit = function exit(code) {
  if (code !== undefined) process.exitCode = code;
  require('core/lifecycle').exit();
};

process.cwd = function cwd() {
  return binding.cwd();
};

function defineLazily(name, module, pick = (exported) => exported[name]) {
  const keep = (value) =>
    Object.defineProperty(process, name, { value, writable: true, enumerable: true, configurable: true })[name];
  const get = () => keep(pick(require(module)));
  Object.defineProperty(process, name, { get, set: keep, enumerable: true, configurable: true });
}

defineLazily('stdout', 'core/standard-streams');
defineLazily('stderr', 'core/standard-streams');
defineLazily('stdin', 'node/stdin', (stream) => stream);
defineLazily('hrtime', 'core/process-clock');
defineLazily('uptime', 'core/process-clock');
defineLazily('cpuUsage', 'core/process-clock');
defineLazily('emitWarning', 'core/warnings');
defineLazily('versions', 'core/process-facts');
defineLazily('release', 'core/process-facts');
defineLazily('features', 'core/process-facts');
defineLazily('memoryUsage', 'core/process-facts');
defineLazily('getActiveResourcesInfo', 'core/process-facts');
defineLazily('kill', 'core/signals');
defineLazily('abort', 'core/signals');

Object.assign(process, {
  title: 'node',
  version: 'v24.0.0',
  platform: 'linux',
  arch: 'x64',
  pid: 4242,
  ppid: 1,
  argv0: 'node',
  execPath: process.argv[0],
  execArgv: [],
  chdir() {
    throw require('node/errors').unsupported('process.chdir');
  },
});

module.exports = process;
