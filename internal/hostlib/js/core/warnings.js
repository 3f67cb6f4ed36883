'use strict';

// process.emitWarning.

const process = require('core/process');

function toError(warning, typeOrOptions, code) {
  if (warning instanceof Error) return warning;
  if (typeof warning !== 'string') throw require('node/errors').invalidArgType('warning', ['Error', 'string'], warning);
  const options = typeof typeOrOptions === 'object' ? typeOrOptions : { type: typeOrOptions, code };
  const error = new Error(warning);
  error.name = typeof options?.type === 'string' ? options.type : 'Warning';
  if (typeof options?.code === 'string') error.code = options.code;
  if (typeof options?.detail === 'string') error.detail = options.detail;
  return error;
}

function emitWarning(warning, typeOrOptions, code) {
  const error = toError(warning, typeOrOptions, code);
  if (error.name === 'DeprecationWarning' && process.noDeprecation) return;
  binding.nextTick('process.emitWarning', () => {
    const prefix = `(node:${process.pid}) ${error.code ? `[${error.code}] ` : ''}`;
    binding.write(2, `${prefix}${error.name}: ${error.message}${error.detail ? `\n${error.detail}` : ''}\n`);
    process.emit('warning', error);
  });
}

const warnedOnce = new Set();

function warnOfDelay(ms) {
  const warn = (name, fault) => emitWarning(`${ms} ${fault}.\nTimeout duration was set to 1.`, name);
  if (ms > 0) return warn('TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer');
  const [name, fault] = ms < 0 ? ['TimeoutNegativeWarning', 'is a negative number'] : ['TimeoutNaNWarning', 'is not a number'];
  if (!warnedOnce.has(name)) warn(name, fault);
  warnedOnce.add(name);
}

module.exports = { emitWarning, warnOfDelay };
