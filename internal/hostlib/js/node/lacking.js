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

module.exports = { lacking };
