const dns = require('node:dns');
dns.lookup('example.com', () => console.log('a name'));
dns.lookup('::1', () => console.log('an address'));
require('node:crypto').randomBytes(0, () => console.log('no bytes'));
console.log('end');

/* expected
5: sync "end"
2: io "a name"
3: unknown callback; may run; Whether and when this runs is up to dns.lookup.
3: unknown "an address"; may run
4: unknown callback; may run; Whether and when this runs is up to crypto.randomBytes.
4: unknown "no bytes"; may run
unknown at 3: code that is not followed can reach this function, and may call it and those that it uses at any time
complete: false
*/
