'use strict';

const { toPath } = require('node/fs/arguments');
const { lacking } = require('node/lacking');

function createRequire(file) {
  return binding.createRequire(toPath(`${file}`.startsWith('file:') ? new URL(file) : file, 'filename'));
}

const builtinModules = binding.builtinNames();

module.exports = {
  createRequire,
  builtinModules,
  isBuiltin: (specifier) => builtinModules.includes(`${specifier}`.replace(/^node:/, '')),
  ...lacking(
    'module',
    'Module register registerHooks syncBuiltinESMExports findPackageJSON findSourceMap stripTypeScriptTypes wrap SourceMap',
  ),
};
