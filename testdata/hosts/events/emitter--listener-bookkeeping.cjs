const EventEmitter = require('node:events');

const emitter = new EventEmitter();
const named = (name) => ({ [name]: () => console.log(name) })[name];
const [a, b, c] = ['a', 'b', 'c'].map(named);
emitter.on('removeListener', (event, listener) => console.log('removed', event, listener.name));
emitter.on('newListener', (event, listener) => console.log('adding', event, listener.name, emitter.listenerCount(event)));
emitter.on('tick', a).once('tick', b).prependOnceListener('tick', c).on('tick', a);
console.log(emitter.listeners('tick'), emitter.rawListeners('tick').map((each) => each.name), emitter.listenerCount('tick', a));
emitter.prependListener('tick', function remover() {
  emitter.off('tick', a);
});
console.log(emitter.emit('tick'), emitter.emit('other'), emitter.eventNames());
emitter.once('lone', b).emit('lone');
emitter.removeAllListeners();
console.log(emitter);
console.log(new (class Job extends EventEmitter { id = 1; })().on('done', a));

function Legacy() {}
Object.assign(Legacy.prototype, EventEmitter.prototype);
new Legacy().on('x', function listener(value) { console.log(value, this instanceof Legacy); }).emit('x', 1);
