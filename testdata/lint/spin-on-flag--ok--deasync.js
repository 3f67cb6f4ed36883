const deasync = require('deasync');
const dns = require('node:dns');
function lookupSync(host) {
  let done = false, address;
  dns.lookup(host, (err, value) => { address = value; done = true; });
  while (!done) deasync.runLoopOnce();
  return address;
}
module.exports = lookupSync;
