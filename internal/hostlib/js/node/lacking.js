'use strict';

// Stand-ins for the members of `owner` that a trace lacks. They can be imported and extended;
// calling one throws an error that names it. `names` is separated by white space.
function lacking(owner, names) {
  const members = {};
  for (const name of names.trim().split(/\s+/)) {
    // Not an arrow, so that it works with `new` and `extends`.
    members[name] = function () {
      throw require('node/errors').unsupported(`${owner}.${name}`);
    };
    Object.defineProperty(members[name], 'name', { value: name });
  }
  return members;
}

// Members that code often only probes for, as in `process.geteuid?.()`. Each is undefined, and leaves a note in the trace.
function lackingValues(target, owner, names) {
  for (const name of names.split(' ')) {
    function set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    }
    Object.defineProperty(target, name, { get: () => binding.lackingValue(`${owner}.${name}`), set, configurable: true });
  }
}

module.exports = { lacking, lackingValues };
