const events = require('node:events');

const emitter = new events.EventEmitter();
emitter.on(events.errorMonitor, (error) => console.log('monitor', error?.message));
const attempts = [
  () => emitter.emit('error', new RangeError('mine')),
  () => emitter.emit('error', 'text'),
  () => emitter.emit('error'),
  () => emitter.on('x', 1),
  () => emitter.setMaxListeners(-1),
  () => { events.defaultMaxListeners = 'many'; },
  () => new events.EventEmitter({ captureRejections: 1 }),
  () => events.getEventListeners({}),
  () => events.on(emitter, 'x', { signal: 1 }),
  () => events.on(emitter, 'x', { highWaterMark: 0 }),
  () => events.on(emitter, 'x', { signal: AbortSignal.abort() }),
  () => new EventTarget().dispatchEvent({}),
  () => new EventTarget().addEventListener('x'),
  () => new EventTarget().addEventListener('x', 1),
  () => new Event(),
  () => new AbortSignal(),
  () => AbortSignal.timeout(-1),
  () => structuredClone(Symbol('s')),
  () => structuredClone(Promise.resolve()),
  () => structuredClone(new MessageChannel().port1),
  () => atob('a'),
  () => btoa('✓'),
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}
process.on('warning', (warning) => console.log(warning.name, warning.count, warning.message));
emitter.setMaxListeners(1).on('x', () => {}).on('x', () => {}).on('x', () => {});
const target = new EventTarget();
events.setMaxListeners(1, target);
target.addEventListener('y', () => {});
target.addEventListener('y', () => {});
console.log(events.getMaxListeners(target), events.getEventListeners(target, 'y').length);
setImmediate(() => emitter.emit('error', new Error('fatal')));
