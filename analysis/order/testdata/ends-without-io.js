const dns = require('node:dns');
dns.lookup('example.com', () => console.log('a name'));
dns.lookup('::1', () => console.log('an address'));
require('node:crypto').randomBytes(0, () => console.log('no bytes'));
console.log('end');

/* expected
5: sync "end"
2: io "a name"; racing
3: io "an address"; racing
4: io "no bytes"; racing
race of 2 and 3: dns.lookup and dns.lookup race: I/O and thread-pool work can end at any time
race of 2 and 4: dns.lookup and crypto.randomBytes race: I/O and thread-pool work can end at any time
race of 3 and 4: dns.lookup and crypto.randomBytes race: I/O and thread-pool work can end at any time
complete: true
*/
