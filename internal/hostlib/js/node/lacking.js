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

// The same for members that are not functions. Code often only probes for these, so each is undefined, and leaves a note.
function lackingValues(target, owner, names) {
  for (const name of names.split(' ')) {
    const set = (value) => Object.defineProperty(target, name, { value, writable: true, enumerable: true });
    Object.defineProperty(target, name, { get: () => void binding.lacks(`${owner}.${name}`), set, configurable: true });
  }
}

module.exports = { lacking, lackingValues };
