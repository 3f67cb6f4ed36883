'use strict';

// Makes one constructor function extend another, static members included, as `class extends` does.
module.exports = function inherits(Child, Parent) {
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
  Object.setPrototypeOf(Child, Parent);
};
