'use strict';

// The console of both hosts. The methods work detached, as in `promise.then(console.log)`.

const { formatList, inspect } = require('node/format');

const STDOUT = 1;
const STDERR = 2;

function formatDuration(ms) {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60000) return `${(ms / 1000).toFixed(3)}s`;
  const seconds = ((ms % 60000) / 1000).toFixed(3).padStart(6, '0');
  const minutes = Math.floor(ms / 60000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

function warn(message) {
  globalThis.process?.emitWarning(message);
}

// Gives `target` the console's methods. `write(fd, text)` takes what they print.
function addMethods(target, write, inspectOptions, groupIndentation) {
  const counts = new Map();
  const timers = new Map();
  let indent = '';

  function printText(fd, text) {
    write(fd, indent === '' ? `${text}\n` : `${indent}${text.split('\n').join(`\n${indent}`)}\n`);
  }

  function print(fd, args) {
    printText(fd, formatList(args, inspectOptions));
  }

  function openGroup(title) {
    if (title.length > 0) target.log(...title);
    indent += ' '.repeat(groupIndentation);
  }

  function printElapsed(method, label, extra) {
    if (!timers.has(label)) warn(`No such label '${label}' for console.${method}()`);
    else target.log('%s: %s', label, formatDuration(binding.now() - timers.get(label)), ...extra);
  }

  return Object.assign(target, {
    log: (...args) => print(STDOUT, args),
    info: (...args) => print(STDOUT, args),
    debug: (...args) => print(STDOUT, args),
    warn: (...args) => print(STDERR, args),
    error: (...args) => print(STDERR, args),
    dir: (value, options) => printText(STDOUT, inspect(value, { customInspect: false, ...inspectOptions, ...options })),
    time(label = 'default') {
      if (timers.has(`${label}`)) warn(`Label '${label}' already exists for console.time()`);
      else timers.set(`${label}`, binding.now());
    },
    timeEnd(label = 'default') {
      printElapsed('timeEnd', `${label}`, []);
      timers.delete(`${label}`);
    },
    timeLog: (label = 'default', ...extra) => printElapsed('timeLog', `${label}`, extra),
    trace(...args) {
      const { stack } = new Error();
      const frames = stack.includes('\n') ? stack.slice(stack.indexOf('\n')).trimEnd() : '';
      const message = formatList(args, inspectOptions);
      target.error(`Trace${message === '' ? '' : ': '}${message}${frames}`);
    },
    assert(condition, ...args) {
      if (condition) return;
      if (typeof args[0] === 'string') target.warn(`Assertion failed: ${args[0]}`, ...args.slice(1));
      else target.warn('Assertion failed', ...args);
    },
    // Only a terminal can be cleared, and a traced program never writes to one.
    clear() {},
    count(label = 'default') {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      target.log(`${label}: ${count}`);
    },
    countReset(label = 'default') {
      if (!counts.delete(`${label}`)) warn(`Count for '${label}' does not exist`);
    },
    group: (...title) => openGroup(title),
    groupCollapsed: (...title) => openGroup(title),
    groupEnd() {
      indent = indent.slice(0, indent.length - groupIndentation);
    },
    table(data, columns) {
      if (columns !== undefined) require('node/validate').validateArray(columns, 'properties');
      target.log(data !== null && typeof data === 'object' ? require('node/table')(data, columns) : data);
    },
    dirxml: (...args) => print(STDOUT, args),
  });
}

function Console(options, stderr) {
  if (new.target === undefined) return new Console(options, stderr);
  const settings = typeof options?.write === 'function' ? { stdout: options, stderr } : { ...options };
  if (typeof settings.stdout?.write !== 'function') {
    const message = 'Console expects a writable stream instance for stdout';
    throw require('node/errors').codedError(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', message);
  }
  const write = (fd, text) => ((fd === STDERR && settings.stderr) || settings.stdout).write(text);
  const inspectOptions = settings.colorMode === true ? { colors: true } : settings.inspectOptions;
  addMethods(this, write, inspectOptions, settings.groupIndentation ?? 2);
}

function writeStandard(fd, text) {
  const stream = fd === STDOUT ? module.exports._stdout : module.exports._stderr;
  if (stream === undefined) binding.write(fd, text);
  else stream.write(text);
}

// The last three only speak to an attached inspector.
module.exports = Object.assign(addMethods({}, writeStandard, undefined, 2), {
  Console,
  profile() {},
  profileEnd() {},
  timeStamp() {},
});
Object.defineProperty(module.exports, Symbol.toStringTag, { value: 'console', configurable: true });
for (const name of ['_stdout', '_stderr']) Object.defineProperty(module.exports, name, { writable: true });
