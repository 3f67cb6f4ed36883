console.log(require('./interop/default.mjs'));
require('./interop/late.mjs');
import('./interop/named.cjs').then(console.log);
