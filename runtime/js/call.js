'use strict';
// Makes one --call, and tells `settle` the kind of its result and the value in words.

function describe(value) {
  if (!(value instanceof Error)) return require('node/inspect')(value, { breakLength: Infinity, depth: 4, compact: true });
  return `${value.name}: ${value.message}`;
}

// A default export goes by `default`, and a function by its own name too.
function aliasesOf(exported) {
  const isModule = exported[Symbol.toStringTag] === 'Module' || exported.__esModule === true;
  const main = isModule ? exported.default : exported;
  const aliases = { __proto__: null, $default: main };
  if (typeof main === 'function') aliases[main.name] = main;
  return aliases;
}

module.exports = function call(body, given, settle) {
  const exported = Object(given);
  let value;
  try {
    value = body(aliasesOf(exported), exported);
  } catch (error) {
    settle('threw', describe(error));
    return;
  }
  if (typeof value?.then !== 'function') {
    settle('returned', describe(value));
    return;
  }
  settle('pending', '');
  require('core/promise')
    .Promise.resolve(value)
    .then(
      (result) => settle('resolved', describe(result)),
      (error) => settle('rejected', describe(error)),
    );
};
