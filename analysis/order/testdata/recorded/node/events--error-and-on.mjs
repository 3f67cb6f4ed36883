import { EventEmitter, on, once } from 'node:events';
const e = new EventEmitter({ captureRejections: true });
try {
  e.emit('error', new Error('boom'));
} catch (x) {
  console.log('thrown', x.message);
}
e.on('error', (x) => console.log('error event', x.message));
e.on('job', async () => {
  throw new Error('async');
});
e.emit('job');
const f = new EventEmitter();
setTimeout(() => {
  f.emit('n', 1);
  f.emit('n', 2);
}, 10);
for await (const [n] of on(f, 'n')) {
  console.log(n);
  if (n == 2) break;
}
const t = new EventTarget();
t.addEventListener('x', (ev) => console.log(ev.detail), { once: true });
t.dispatchEvent(new CustomEvent('x', { detail: 7 }));
const s = AbortSignal.timeout(20);
setTimeout(() => console.log('end'), 80);
await once(s, 'abort');
console.log(s.reason.name);
