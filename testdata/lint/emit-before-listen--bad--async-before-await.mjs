import { EventEmitter } from 'node:events';

function download(url) {
  const task = new EventEmitter();
  (async () => {
    task.emit('start', url); // want emit-before-listen
    const response = await fetch(url);
    task.emit('done', response.status);
  })().catch((err) => task.emit('error', err));
  return task;
}
download('/a').on('start', console.log).on('done', console.log).on('error', console.error);
