'use strict';

// process.nextTick for the library's own use. A trace then says that `label` queued the tick, and not
// process.nextTick, which the program never called.
module.exports = function ticksOf(label) {
  return (callback, ...args) => {
    binding.nextTick(label, callback, args);
  };
};
