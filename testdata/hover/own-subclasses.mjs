import { EventEmitter } from 'node:events';
export class Later extends EventEmitter { emit(...a) { setImmediate(() => super.emit(...a)); return true; } }
const l = new Later(); l.on('x', /*^later*/() => {}); l.emit('x');
export class Sticky extends EventEmitter { on(n, f) { f(); return super.on(n, f); } }
new Sticky().on('x', /*^now*/() => {});
export class LazyList extends Array { forEach(f) { setTimeout(() => super.forEach(f)); } }
LazyList.from([1]).forEach(/*^later*/() => {});
export class Eager extends Promise { then(f) { f(); return this; } }
Eager.resolve(1).then(/*^now*/() => {});
export class Base { run(f) { this.schedule(f); } schedule(f) { setTimeout(f); } }
export class Now extends Base { schedule(f) { f(); } }
new Now().run(/*^now*/() => {}); new Base().run(/*^later*/() => {});
export function each(rows) { rows.map(/*^later*/x => x); } each({ map(f) { setTimeout(f); } });
