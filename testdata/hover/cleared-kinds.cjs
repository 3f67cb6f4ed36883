const t = setTimeout(/*^later*/() => {}, 10); setImmediate(() => clearTimeout(t));
const i = setInterval(/*^never*/() => {}, 10); clearTimeout(i);
const m = setImmediate(/*^never*/() => {}); clearImmediate(m);
const r = setTimeout(/*^never*/() => {}, 1); clearTimeout(r); r.refresh();
class P { start() { this.t = setTimeout(/*^never*/() => {}, 1); clearTimeout(this.t); } } new P().start();
clearTimeout(setTimeout(/*^never*/() => {}, 1));
module.exports = P;
