// A trap may keep its list of arguments.
const handler = Object.freeze({
  apply(target, _self, args) {
    setTimeout(() => target(this === handler, ...args));
  },
});
const later = new Proxy(console.log, handler);
later('a', 1);
later('b', 2);
Proxy.revocable(console.log, handler).proxy('c', 3);
const Made = new Proxy(class {}, { construct: (_target, args) => ({ args }) });
const made = new Made(1, 2);
Math.max(7, 8, 9);
console.log(made.args, later.name, typeof Proxy, Proxy.name, Proxy.length, Proxy.prototype, new Proxy({ a: 1 }, {}).a);
