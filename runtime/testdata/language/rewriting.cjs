// What hooks and lowering could change by accident.

function hoisting(twice) {
  console.log(typeof twice, early());
  var early;
  function early() { return 'first'; }
  function early() { return 'second'; }
  function twice() {}
  function once() { once = () => 'again'; return 'once'; }
  console.log(once(), once(), early.name);
}
hoisting(1);

if (true) {
  function inBlock() { return inBlock.name; }
}
console.log(inBlock());

let shadowed = 'outer';
{
  console.log('no read of the inner variable');
  let shadowed = 'inner';
  for (const shadowed of String(1)) console.log(shadowed);
}
switch (shadowed) {
  case 'other':
    let skipped = 1;
  default:
    console.log('no read of a skipped declaration');
}
var Named = class Named extends Object(Array) { static field = String(1); };
usesLater(false);
const later = 1;
function usesLater(really) { console.log(really && later); }

const { proxy, revoke } = Proxy.revocable({}, {});
revoke();

const receiver = { is() { return this === receiver; }, none: null };
console.log(receiver.is(), receiver?.is(), receiver['is'](), (0, receiver.is)(), receiver.none?.a.b(), receiver.is`tag`, receiver.no?.());
console.log(((...rest) => rest.length)(), (function () { return arguments.length; })(...[]), new (function () { this.n = arguments.length; })().n);
console.log(delete receiver.none, (function () { 'use strict'; return this; })(), (function () { const local = 5; return eval('local'); })());

outer: for (let i = 0; i < 3; i++) {
  while (true) {
    if (i === 1) break outer;
    continue outer;
  }
}

let count = 0;
for (var step = 0; step <= 1e7; step += 3) count++;
let down = 1e7;
while (down-- > 5);
let half = 0.5;
for (; half < 10; half++);
console.log(count, step, down, half);

const add = (a, b) => a + b;
console.log(String(add), String((x) => ({ x })), receiver.is.toString(), String(async function wait(ms = 1) { await ms; }));

const named = async () => {};
const methods = { async [Symbol.asyncIterator]() {}, static: class { static async make() {} } };
const kinds = [named, methods[Symbol.asyncIterator], methods.static.make, declared];
async function declared() {}
let lazy;
lazy ??= async () => {};
console.log(lazy.name, { [shadowed]: async () => {} }.outer.name, global === globalThis);
kinds.push(async function plain(a, b = 1) {}, async (a, b) => {}, async function* stream() {}, function* numbers() {}, add);
for (const kind of kinds) console.log(kind.name, kind.length, kind.constructor.name, Object.prototype.toString.call(kind));

class Base {
  async greet(name) { return `${this.prefix} ${name}`; }
}
class Derived extends Base {
  prefix = 'hello';
  #secret = async () => this.prefix;
  async greet(name) {
    const viaArrow = async () => super.greet(arguments[0]);
    return `${await viaArrow()}, ${await super.greet(await this.#secret())}`;
  }
}
new Derived().greet('you').then(console.log);
(async ({ id }) => id)().catch((error) => console.log('a bad parameter rejects:', error.name));
(async function (a) { var a = a || 2; return [a, this === globalThis]; })(1).then((value) => console.log(...value));
(async function () { 'use strict'; return this; })().then(console.log);
console.log(Object.getOwnPropertyNames(globalThis).filter((name) => name.startsWith('__')).length, this === module.exports);
return;
