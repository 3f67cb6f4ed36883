'use strict';

// The shape of an error: its stack, then the properties that the stack does not already show.

// `class NotFound extends Error {}` has a stack that starts with "Error"; the class's name says more.
function withClassName(stack, name, className) {
  if (className === null || !name.endsWith('Error') || !stack.startsWith(name)) return stack;
  const after = stack.charAt(name.length);
  if (className === name || (after !== '' && after !== ':' && after !== '\n')) return stack;
  return (className.includes(name) ? className : `${className} [${name}]`) + stack.slice(name.length);
}

module.exports = function errorShape(printer, error, shape, className) {
  const stack = error.stack ? String(error.stack) : Error.prototype.toString.call(error);
  const repeatsStack = (key) => ['name', 'message', 'stack'].includes(key) && stack.includes(error[key]);
  if (!printer.options.showHidden) shape.keys = shape.keys.filter((key) => !repeatsStack(key));
  if ('cause' in error && !shape.keys.includes('cause')) shape.keys.push('cause');
  if (Array.isArray(error.errors) && !shape.keys.includes('errors')) shape.keys.push('errors');

  const text = withClassName(stack, String(error.name ?? 'Error'), className);
  shape.head = printer.indented(text.includes('\n    at ') ? text : `[${text}]`);
};
