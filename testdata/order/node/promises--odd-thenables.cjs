const log = (name) => [(value) => console.log(name, 'fulfilled', value), (error) => console.log(name, 'rejected', error)];
Promise.resolve({
  get then() {
    throw 'getter';
  },
}).then(...log('getter'));
Promise.resolve({
  then(resolve, reject) {
    resolve(1);
    reject(2);
    throw 3;
  },
}).then(...log('twice'));
const patched = Promise.resolve('patched');
patched.then = function (...handlers) {
  console.log('own then');
  return Promise.prototype.then.apply(this, handlers);
};
Promise.all([patched]).then(...log('all'));
(async () => console.log('await skips it:', await patched))();
Promise.all(
  (function* () {
    yield 1;
    throw 'iterator';
  })(),
).then(...log('generator'));
console.log(Promise.length, Promise.prototype.then.length, Promise.try.length, Object.keys(Promise));
