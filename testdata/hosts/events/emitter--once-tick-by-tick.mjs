import { EventEmitter, once } from 'node:events';

async function countTicks(name, promise) {
  let outcome;
  promise.then((value) => (outcome = value), (error) => (outcome = error.code ?? error.message));
  let ticks = 0;
  for (; outcome === undefined; ticks++) await null;
  console.log(name, ticks, outcome);
}

const emitter = new EventEmitter();
const ready = once(emitter, 'ready');
emitter.emit('ready', 1, 2);
await countTicks('emitted', ready);

const failing = once(emitter, 'ready');
emitter.emit('error', new Error('broken'));
await countTicks('failed', failing);

const controller = new AbortController();
const waiting = once(emitter, 'ready', { signal: controller.signal });
controller.abort();
await countTicks('aborted', waiting);
await countTicks('aborted before', once(emitter, 'ready', { signal: controller.signal }));
console.log(emitter.eventNames());

const target = new EventTarget();
setImmediate(() => target.dispatchEvent(new Event('ping')));
console.log((await once(target, 'ping'))[0].type);
