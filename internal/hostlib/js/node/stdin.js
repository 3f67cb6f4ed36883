'use strict';

// A traced program's standard input is empty.

const Readable = require('node/stream/readable');

const stdin = new Readable({
  read() {
    binding.note('Standard input is empty in a trace');
    binding.io('process.stdin', () => this.push(null));
  },
});

module.exports = Object.assign(stdin, { fd: 0 });
