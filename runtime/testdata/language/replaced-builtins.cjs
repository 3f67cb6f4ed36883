console.log([{ warm: 1 }]); // Node sets up its output with the methods that it finds
const { map } = Array.prototype;
const emitter = new (require('node:events'))();
const calls = [];
const spy = (name, original) =>
  function (...args) {
    calls[calls.length] = name;
    return Reflect.apply(original, this, args);
  };
Array.prototype.map = spy('map', map);
Array.prototype.slice = spy('slice', Array.prototype.slice);
Array.prototype.join = spy('join', Array.prototype.join);
Object.keys = spy('keys', Object.keys);
Array.prototype.last = function () {
  return this[this.length - 1];
};

console.log([1, 2].map((n) => ({ n })), [3].last());
emitter.on('go', () => [1].join());
emitter.emit('go');
Promise.all([1, 2]).then((values) => {
  console.log(values, calls);
  Array.prototype.map = map;
  console.log([].map === map, Object.keys(Array.prototype));
});
