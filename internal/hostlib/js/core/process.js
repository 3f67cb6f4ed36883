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
process.argv = ['/usr/bin/node', binding.mainPath(), ...binding.mainArguments()];

process.nextTick = function nextTick(callback, ...args) {
  if (typeof callback !== 'function') throw require('node/errors').invalidArgType('callback', 'function', callback);
  if (!process._exiting) binding.nextTick('process.nextTick', callback, args);
};

process.exit = function exit(code) {
  if (code !== undefined) process.exitCode = code;
  require('core/lifecycle').exit();
};

let changedDirectory;

process.cwd = function cwd() {
  return changedDirectory ?? binding.cwd();
};

process.chdir = function chdir(directory) {
  require('node/validate').validateString(directory, 'directory');
  changedDirectory = require('node/fs/system').system(['chdir', process.cwd(), directory], 'chdir', directory);
};

// The members that each module provides.
const LAZY_MEMBERS = {
  'core/standard-streams': ['stdout', 'stderr', 'stdin'],
  'core/process-clock': ['hrtime', 'uptime', 'cpuUsage'],
  'core/warnings': ['emitWarning'],
  'core/signals': ['kill', 'abort'],
  'core/lifecycle': ['setUncaughtExceptionCaptureCallback', 'hasUncaughtExceptionCaptureCallback'],
  'core/process-facts': ['env', 'versions', 'release', 'features', 'memoryUsage', 'getActiveResourcesInfo', 'getBuiltinModule'],
};

function defineLazily(module, name) {
  const keep = (value) =>
    Object.defineProperty(process, name, { value, writable: true, enumerable: true, configurable: true })[name];
  const get = () => keep(require(module)[name]);
  Object.defineProperty(process, name, { get, set: keep, enumerable: true, configurable: true });
}

for (const module of Object.keys(LAZY_MEMBERS)) {
  for (const name of LAZY_MEMBERS[module]) defineLazily(module, name);
}

const PROBED = 'geteuid getegid getgroups constrainedMemory threadCpuUsage openStdin ref unref setSourceMapsEnabled config report';
require('node/lacking').lackingValues(process, 'process', PROBED);

for (const name of ['umask', 'getuid', 'getgid', 'loadEnvFile', 'resourceUsage', 'availableMemory']) {
  process[name] = () => {
    throw require('node/errors').unsupported(`process.${name}`);
  };
}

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
});

module.exports = process;
