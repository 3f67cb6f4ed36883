const { setTimeout: sleep } = require('node:timers/promises');
const SECOND = 1000;

function dessert() {} //» function dessert() ⇒ runs after sync code · timer, no sooner than 1 ms, Node's shortest delay; ticks and microtasks run first
setTimeout( //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 1 ms, Node's shortest delay; ticks and microtasks run first
  dessert, //» dessert ⇒ runs after sync code · timer, no sooner than 1 ms, Node's shortest delay; ticks and microtasks run first
  0,
);
setInterval( //» setInterval ⇒ its callback runs after sync code · timer, repeating, each time no sooner than 5000 ms
  () => {}, //» () => ⇒ runs after sync code · timer, repeating, each time no sooner than 5000 ms
  5 * SECOND,
);
setTimeout(elsewhere, 2 ** 31); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 1 ms: its delay does not fit in 32 bits, so Node uses 1 //» elsewhere ⇒ runs after sync code · timer, no sooner than 1 ms: its delay does not fit in 32 bits, so Node uses 1
setImmediate(elsewhere); //» setImmediate ⇒ its callback runs after sync code · immediate, in the check phase, which follows the loop's next look at I/O //» elsewhere ⇒ runs after sync code · immediate, in the check phase, which follows the loop's next look at I/O
process.nextTick(elsewhere); //» process.nextTick ⇒ its callback runs after sync code · next tick, before any timer //» elsewhere ⇒ runs after sync code · next tick, before any timer
queueMicrotask(elsewhere); //» queueMicrotask ⇒ its callback runs after sync code · microtask, before any timer: it waits for nothing //» elsewhere ⇒ runs after sync code · microtask, before any timer: it waits for nothing
clearTimeout(elsewhere);
sleep(20); //» sleep ⇒ schedules · it returns a promise at once, which settles when the 20 ms timer on line 18 has fired

function shadowed(setTimeout) {
  setTimeout(
    () => {}, //» () => ⇒ unknown · what setTimeout does with this is not known here, so it may call it now, later or never
  );
}

function after(ms, callback) {
  setTimeout(callback, ms); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than its delay //» callback ⇒ runs after sync code · timer, no sooner than its delay
}
after(250, //» after ⇒ its callback runs after sync code · timer, no sooner than 250 ms; after sets that up on line 27
  () => {}); //» () => ⇒ runs after sync code · timer, no sooner than 250 ms; after sets that up on line 27

function twice() {} //» function twice() ⇒ runs in more than one way · at once, on line 33; or immediate, set up on line 34
twice();
setImmediate(twice); //» setImmediate ⇒ its callback runs after sync code · immediate, in the check phase, which follows the loop's next look at I/O //» twice ⇒ runs after sync code · immediate, in the check phase, which follows the loop's next look at I/O

function onlyCalled() {}
onlyCalled();
