const fs = require('node:fs');
try { fs.stat(42, () => console.log('stat')); } catch (error) { console.log(error.code); }
fs.exists(undefined, (found) => console.log(found));
console.log('end');
