import { EventEmitter, on, addAbortListener } from 'node:events';

function background(count) {
  if (count > 0) queueMicrotask(() => (console.log('microtask', count), background(count - 1)));
}

const source = Object.assign(new EventEmitter(), { pause: () => console.log('pause'), resume: () => console.log('resume') });
const lines = on(source, 'line', { close: ['end'], highWaterMark: 2 });
for (const line of ['a', 'b', 'c']) source.emit('line', line);
setImmediate(() => {
  source.emit('line', 'd', 'e');
  source.emit('end');
  background(3);
});
background(4);
for await (const args of lines) console.log(args);
console.log('ended', source.eventNames());

const controller = new AbortController();
controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
addAbortListener(controller.signal, () => console.log('cannot be stopped'));
setImmediate(() => {
  source.emit('line', 'last');
  controller.abort('why');
});
try {
  for await (const [line] of on(source, 'line', { signal: controller.signal })) console.log(line);
} catch (error) {
  console.log(error.name, error.code, error.cause);
}
