'use strict';

// The larger members load on first use, since most programs take only one or two.

const { format, formatList } = require('node/format');
const { lacking } = require('node/lacking');
const promisify = require('node/promisify');
const { validateFunction, validateObject, validateString } = require('node/validate');
const nextTick = require('node/ticks')('util.callbackify');

const errors = () => require('node/errors');

function callbackify(original) {
  validateFunction(original, 'original');
  function callbackified(...args) {
    const callback = args.pop();
    validateFunction(callback, 'last argument');
    const report = (...outcome) => nextTick(() => callback.apply(this, outcome));
    original.apply(this, args).then(
      (value) => report(null, value),
      (reason) => report(reason || falsyRejection(reason)),
    );
  }
  return Object.defineProperties(callbackified, {
    name: { value: `${original.name}Callbackified` },
    length: { value: original.length + 1 },
  });
}

function falsyRejection(reason) {
  const error = errors().codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value');
  return Object.assign(error, { reason });
}

function inherits(Child, Parent) {
  if (Child == null) throw errors().invalidArgType('ctor', 'function', Child);
  if (Parent == null) throw errors().invalidArgType('superCtor', 'function', Parent);
  if (Parent.prototype === undefined) throw errors().invalidArgType('superCtor.prototype', 'object', undefined);
  Object.defineProperty(Child, 'super_', { value: Parent, writable: true, configurable: true });
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
}

function deprecate(fn, message, code) {
  let hasWarned = false;
  function deprecated(...args) {
    if (!hasWarned) process.emitWarning(message, 'DeprecationWarning', code);
    hasWarned = true;
    return new.target ? Reflect.construct(fn, args, new.target) : fn.apply(this, args);
  }
  deprecated.prototype = fn.prototype;
  return Object.setPrototypeOf(deprecated, fn);
}

// NODE_DEBUG is read at start-up, when a traced program's environment is empty.
function debuglog() {
  return Object.assign(() => {}, { enabled: false });
}

// A traced program's output is not a terminal, so text is styled only where the check for one is turned off.
function styleText(formats, text, options) {
  validateString(text, 'text');
  const { colors } = require('node/inspect/colors');
  let styled = text;
  for (const name of [formats].flat().reverse()) {
    if (name === 'none') continue;
    if (!(name in colors))
      throw errors().invalidArgValue('format', name, `must be one of: ${Object.keys(colors).join(', ')}`);
    styled = `\x1b[${colors[name][0]}m${styled}\x1b[${colors[name][1]}m`;
  }
  return options?.validateStream === false ? styled : text;
}

function stripVTControlCharacters(text) {
  validateString(text, 'str');
  return text.replace(/\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/g, '');
}

function getSystemErrorMap() {
  const entries = Object.entries(require('node/system-error').SYSTEM_ERRORS);
  return new Map(entries.map(([code, [number, description]]) => [-number, [code, description]]));
}

async function aborted(signal) {
  if (!signal.aborted) return new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
}

module.exports = {
  format,
  formatWithOptions(options, ...args) {
    validateObject(options, 'inspectOptions');
    return formatList(args, options);
  },
  promisify,
  callbackify,
  inherits,
  deprecate,
  debuglog,
  debug: debuglog,
  styleText,
  stripVTControlCharacters,
  aborted,
  isArray: Array.isArray,
  isDeepStrictEqual: (a, b, skipPrototype) => require('node/util/deep-equal').deepEqual(a, b, { skipPrototype }),
  getCallSites: (count) => require('node/util/call-sites')(count),
  parseArgs: (config) => require('node/util/parse-args')(config),
  toUSVString: (text) => binding.decode(new Uint8Array(binding.encode(`${text}`, 'utf8')), 'utf8'),
  getSystemErrorMap,
  getSystemErrorName: (errno) => getSystemErrorMap().get(errno)?.[0] ?? `Unknown system error ${errno}`,
  getSystemErrorMessage: (errno) => getSystemErrorMap().get(errno)?.[1] ?? `Unknown system error ${errno}`,
  ...lacking('util', 'MIMEType MIMEParams parseEnv diff transferableAbortSignal transferableAbortController'),
};

require('node/lazy')(module.exports, {
  inspect: () => require('node/inspect'),
  types: () => require('node/util/types'),
  TextEncoder: () => require('node/text-codec').TextEncoder,
  TextDecoder: () => require('node/text-codec').TextDecoder,
});
