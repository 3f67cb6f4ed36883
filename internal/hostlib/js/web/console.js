'use strict';
// A page's console: the shared one, with values written as Chromium previews them.

const shared = require('node/console');

function isPlainText(args) {
  if (args.length > 1 && typeof args[0] === 'string' && args[0].includes('%')) return false;
  return args.every((value) => value === null || (typeof value !== 'object' && typeof value !== 'function'));
}

function printer(name) {
  return (...args) => {
    if (isPlainText(args)) shared[name](...args);
    else shared[name](require('web/console-format').formatArguments(args));
  };
}

const pageConsole = { ...shared };
delete pageConsole.Console;
for (const name of ['log', 'info', 'debug', 'warn', 'error', 'dirxml', 'group', 'groupCollapsed']) {
  pageConsole[name] = printer(name);
}
pageConsole.dir = (value) => pageConsole.log(value);

module.exports = pageConsole;
