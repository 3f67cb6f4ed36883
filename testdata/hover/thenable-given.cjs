const util = require('util'); const fs = require('fs');
const p = util.promisify(/*^stack*/(x, cb) => cb(null, x)); p(1).then(/*^later*/() => {});
const th = { then(r) { r(1); } }; Promise.resolve(th).then(/*^later*/() => {}); (async () => { /*^later*/await th; })();
function mk() { return { then(f) { f(); return this; }, catch(f) { return this; } }; } mk().then(/*^now*/() => {});
function viaParam(t) { t.then(/*^now*/() => {}); } viaParam(th);
const fake = { on(n, f) { f(); }, forEach(f) { setTimeout(f); }, addEventListener(n, f) { f(); } };
function use(o) { o.on('x', /*^now*/() => {}); o.forEach(/*^later*/() => {}); o.addEventListener('x', /*^now*/() => {}); } use(fake);
exports.a = 1;
