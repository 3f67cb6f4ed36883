// The host's own property descriptors do not inherit what the program gives to every object.
Object.prototype.get = function (key) {
  return this[key];
};
process.nextTick(() => console.log('tick', { a: 1 }.get('a')));
Promise.resolve().then(() => console.log('then'));
setTimeout(() => console.log('timer'));
