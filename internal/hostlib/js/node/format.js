'use strict';

// util.format. Strings and plain numbers never load inspect.

function inspect(value, options) {
  if (options === undefined) {
    if (typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
    if (typeof value === 'boolean' || value === undefined || value === null) return `${value}`;
  }
  return require('node/inspect')(value, options);
}

function format(...args) {
  return formatList(args, undefined);
}

function formatList(args, options) {
  let text = '';
  let next = 0;
  if (args.length > 1 && typeof args[0] === 'string' && args[0].includes('%')) {
    [text, next] = require('node/placeholders')(args, options);
  }
  for (; next < args.length; next++) {
    const value = args[next];
    if (next > 0) text += ' ';
    text += typeof value === 'string' ? value : inspect(value, options);
  }
  return text;
}

module.exports = { format, formatList, inspect };
