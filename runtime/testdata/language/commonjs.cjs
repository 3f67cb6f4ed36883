#!/usr/bin/env node
exports.before = 1;
console.log(require('./files/cycle').seen, require('./files/settings').port, require('./files/legacy.cjs').isMain, require.main === module);
console.log(require('./graph/counter.mjs').count, module.id, module.children.length, require('events') === require('node:events'));

const first = require('./files/legacy.cjs');
delete require.cache[require.resolve('./files/legacy.cjs')];
console.log(require('./files/legacy.cjs') === first);

for (const specifier of ['./absent', 'absent-package', './graph/slow.mjs']) {
  try {
    require(specifier);
  } catch (error) {
    console.log(error.code);
  }
}
