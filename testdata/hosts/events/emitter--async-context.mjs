import { AsyncLocalStorage } from 'node:async_hooks';
import { EventEmitter, EventEmitterAsyncResource } from 'node:events';

const storage = new AsyncLocalStorage();
const emitters = storage.run('maker', () => [new EventEmitter(), new EventEmitterAsyncResource({ name: 'jobs' })]);
for (const emitter of emitters) {
  emitter.on('job', () => console.log(emitter.constructor.name, storage.getStore()));
  storage.run('caller', () => emitter.emit('job'));
}
