class Cache { #m = new Map(); get(k, cb) { if (this.#m.has(k)) return cb(this.#m.get(k)); setTimeout(() => { this.#m.set(k, 1); cb(1); }); } }
const cache = new Cache(); function look() { cache.get('a', /*^both*/() => {}); } look(); setTimeout(look, 20);
class Queue { jobs = []; busy = false; add(f) { this.jobs.push(f); if (!this.busy) this.drain(); } async drain() { this.busy = true; while (this.jobs.length) await this.jobs.shift()(); this.busy = false; } }
const q = new Queue(); q.add(/*^now*/() => {}); q.add(/*^later*/() => {});
class Mutex { tail = Promise.resolve(); run(f) { const r = this.tail.then(f); this.tail = r.catch(() => {}); return r; } }
new Mutex().run(/*^later*/() => {});
function batch() { let fs = []; return f => { if (fs.push(f) === 1) queueMicrotask(() => { const a = fs; fs = []; a.forEach(g => g()); }); }; }
const soon = batch(); soon(/*^later*/() => {});
function timed(name, f) { const t = Date.now(); try { return f(); } finally { Date.now() - t; } } timed('a', /*^now*/() => {});
function opts({ onDone, onStart }) { onStart?.(); setTimeout(() => onDone?.(), 1); } opts({ onDone: /*^later*/() => {}, onStart: /*^now*/() => {} });
module.exports = { Cache, Queue, Mutex };
