const { EventEmitter } = require('node:events');

const emitter = new EventEmitter({ captureRejections: true });
emitter.on('job', async (id) => {
  throw new Error(`job ${id}`);
});
emitter.on('error', (error) => console.log('error event', error.message));
emitter.emit('job', 1);
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('one')).then(() => console.log('two'));

class Queue extends EventEmitter {
  [Symbol.for('nodejs.rejection')](error, event, ...args) {
    console.log('own hook', error.message, event, args);
  }
}
EventEmitter.captureRejections = true;
new Queue().on('job', () => Promise.reject(new Error('queued'))).emit('job', 2, 3);
setImmediate(() => console.log('immediate'));
