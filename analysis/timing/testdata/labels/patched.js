const fs = require('fs');
for (const name of ['access']) fs[name] = (path, done) => done();
fs.access('.', () => {}); //» () => ⇒ unknown · fs.access may be replaced on line 2, so it may call this now, later or never
function install(target) { target.setImmediate = (run) => run(); }
install(globalThis);
setImmediate(() => {}); //» () => ⇒ unknown · setImmediate may be replaced on line 4, so it may call this now, later or never
Reflect.set(globalThis, 'queueMicrotask', (run) => run()); //» (run) => ⇒ unknown · Reflect.set only stores this, so it runs when other code calls it
queueMicrotask(() => {}); //» () => ⇒ unknown · queueMicrotask may be replaced on line 7, so it may call this now, later or never
require('mysql2').createConnection({}).query('select 1', () => {}); //» query ⇒ its callback runs on the reply · I/O or next tick, once query has its reply; but it may fail at once where the connection is closed //» () => ⇒ runs on the reply · I/O or next tick, once query has its reply; but it may fail at once where the connection is closed
