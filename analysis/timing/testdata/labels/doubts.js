const fs = require('fs');
const { pipeline } = require('stream');
const { nextTick } = require('vue');
const app = require('express')();

// What may be no function has no label.
function mount(path, handler) { app.get(path, handler); }
mount(process.argv[2], process.argv[3]);
mount(process.argv[2], () => {}); //» mount ⇒ its callback runs for each request · handler: the server does nothing else until it returns or awaits; mount sets that up on line 7 //» () => ⇒ runs for each request · handler: the server does nothing else until it returns or awaits; mount sets that up on line 7
function save(chunk) { fs.createWriteStream('x').write(chunk); }
save(process.argv[2]); //» save ⇒ schedules · it returns without waiting for the write call on line 10
function load(ready) { fs.readFile('x', (error) => ready(error)); } //» readFile ⇒ its callback runs after sync code · I/O, once fs.readFile has finished //» (error) => ⇒ runs after sync code · I/O, once fs.readFile has finished
load(globalThis.other); //» load ⇒ its callback runs after sync code · I/O, once fs.readFile has finished; load sets that up on line 12 //» other ⇒ runs after sync code · I/O, once fs.readFile has finished; load sets that up on line 12

exports.settle = (result, done) => result.then(done, done); //» then ⇒ its callback runs after sync code · once result settles; it is given for both fulfilment and rejection; a microtask if that is a native promise //» done ⇒ runs after sync code · once result settles; it is given for both fulfilment and rejection; a microtask if that is a native promise //» done ⇒ runs after sync code · once result settles; it is given for both fulfilment and rejection; a microtask if that is a native promise
function either() {} //» function either() ⇒ runs after sync code · microtask, before any timer: the promise is already settled; it is given for both fulfilment and rejection
Promise.reject(1).then(either, either); //» then ⇒ its callback runs after sync code · microtask, before any timer: the promise is already settled; it is given for both fulfilment and rejection //» either ⇒ runs after sync code · microtask, before any timer: the promise is already settled; it is given for both fulfilment and rejection //» either ⇒ runs after sync code · microtask, before any timer: the promise is already settled; it is given for both fulfilment and rejection

exports.show = (rows) => rows.forEach((row) => console.log(row)); //» (row) => ⇒ runs now if rows is an array · forEach makes all its calls before returning; a stream, an iterator or an observable would call back later //» console.log ⇒ runs now if rows is an array · with the sync code of each call of this function; a stream, an iterator or an observable would call back later
rows.forEach((row) => [1].forEach(() => console.log(row))); //» (row) => ⇒ runs now if rows is an array · forEach makes all its calls before returning; a stream, an iterator or an observable would call back later //» () => ⇒ runs now · forEach makes all its calls before returning //» console.log ⇒ runs now if rows is an array · with the sync code; a stream, an iterator or an observable would call back later
fs.createReadStream('x').forEach((chunk) => console.log(chunk)); //» forEach ⇒ its callback runs for each chunk · as the stream is read, which waits for the function's promise //» (chunk) => ⇒ runs for each chunk · as the stream is read, which waits for the function's promise //» console.log ⇒ runs for each chunk · as the stream is read, which waits for the function's promise
[1].values().map((item) => console.log(item)); //» map ⇒ its callback runs on demand · an iterator calls it only when it is asked for its next value //» (item) => ⇒ runs on demand · an iterator calls it only when it is asked for its next value //» console.log ⇒ runs on demand · an iterator calls it only when it is asked for its next value
new Set().values().forEach((item) => console.log(item)); //» (item) => ⇒ runs now · forEach makes all its calls before returning //» console.log ⇒ runs now · with the sync code

exports.render = async () => { await nextTick(); }; //» await ⇒ runs after sync code · microtask, once Vue has applied its pending updates to the DOM
process.on('ping', async () => { await null; }); //» process.on ⇒ its callback runs inside emit · listener, each time 'ping' is emitted: it is not queued, so emit waits until it returns or awaits //» async () => ⇒ runs inside emit · listener, each time 'ping' is emitted: it is not queued, so emit waits until it returns or awaits //» await ⇒ runs after sync code · microtask, before any timer: the await on line 26 has no promise to wait for, but still yields

function runner(step) {
  return function next() { //» function next() ⇒ unknown · whenever the code that gets it on line 30 or 34 calls it
    step(next); //» next ⇒ unknown · what step does with this is not known here, so it may call it now, later or never
  };
}
function first() {} //» function first() ⇒ unknown · runner keeps this or hands it on, so it may run now, later or never
exports.run = runner(first); //» first ⇒ unknown · runner keeps this or hands it on, so it may run now, later or never
exports.first = first;

function fail() {
  Error.captureStackTrace(new Error(), fail);
  console.log('failed'); //» console.log ⇒ runs now · with the sync code
}
fail();
Object.assign({}, { callback: () => {} }); //» () => ⇒ unknown · Object.assign only stores this, so it runs when other code calls it
Object.assign({}, { get size() { return 1; } }); //» get size() ⇒ unknown · what Object.assign does with this is not known here, so it may call it now, later or never

process.on('exit', () => { //» process.on ⇒ its callback runs at exit · listener, just before the process ends: no timer or I/O that it starts will run //» () => ⇒ runs at exit · listener, just before the process ends: no timer or I/O that it starts will run
  setTimeout(() => console.log('no'), 0); //» setTimeout ⇒ its callback never runs · it is set up in an 'exit' listener, after which no tick runs and the event loop does not turn again //» () => ⇒ never runs · it is set up in an 'exit' listener, after which no tick runs and the event loop does not turn again //» console.log ⇒ never runs · it is set up in an 'exit' listener, after which no tick runs and the event loop does not turn again
  setImmediate(() => queueMicrotask(() => {})); //» setImmediate ⇒ its callback never runs · it is set up in an 'exit' listener, after which no tick runs and the event loop does not turn again //» () => ⇒ never runs · it is set up in an 'exit' listener, after which no tick runs and the event loop does not turn again //» queueMicrotask ⇒ its callback never runs · the callback that sets it up never runs //» () => ⇒ never runs · the callback that sets it up never runs
  queueMicrotask(() => {}); //» queueMicrotask ⇒ its callback may never run · it is set up in an 'exit' listener, after which only microtasks run, and not even those if process.exit ended the program //» () => ⇒ may never run · it is set up in an 'exit' listener, after which only microtasks run, and not even those if process.exit ended the program
});
function flush() { setTimeout(() => {}, 5); } //» function flush() ⇒ runs in more than one way · listener, set up on line 51 or 52 //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 5 ms //» () => ⇒ runs after sync code · timer, no sooner than 5 ms
process.on('exit', flush); //» process.on ⇒ its callback runs at exit · listener, just before the process ends: no timer or I/O that it starts will run //» flush ⇒ runs at exit · listener, just before the process ends: no timer or I/O that it starts will run
process.on('SIGINT', flush); //» process.on ⇒ its callback runs inside emit · listener, each time 'SIGINT' is emitted: it is not queued, so emit waits until it returns or awaits //» flush ⇒ runs inside emit · listener, each time 'SIGINT' is emitted: it is not queued, so emit waits until it returns or awaits
child.on('exit', () => setTimeout(() => {}, 5)); //» child.on ⇒ its callback runs on an event · listener, each time 'exit' happens: an emitter calls it inside emit, and a page or a socket from a task //» () => ⇒ runs on an event · listener, each time 'exit' happens: an emitter calls it inside emit, and a page or a socket from a task //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 5 ms //» () => ⇒ runs after sync code · timer, no sooner than 5 ms
Promise.resolve().catch(() => console.log('no')); //» catch ⇒ its callback never runs · the promise is already fulfilled, so no rejection handler runs //» () => ⇒ never runs · the promise is already fulfilled, so no rejection handler runs //» console.log ⇒ never runs · the promise is already fulfilled, so no rejection handler runs
Promise.resolve(1).then(() => {}, () => {}); //» then ⇒ its callback runs after sync code · microtask, before any timer: the promise is already settled //» () => ⇒ runs after sync code · microtask, before any timer: the promise is already settled //» () => ⇒ never runs · the promise is already fulfilled, so no rejection handler runs
Promise.resolve(Promise.reject(1)).catch(() => {}); //» catch ⇒ its callback runs after sync code · microtask, before any timer: the promise is already settled //» () => ⇒ runs after sync code · microtask, before any timer: the promise is already settled
Promise.resolve(globalThis.other).catch(() => {}); //» catch ⇒ its callback runs after sync code · microtask, only if the result of Promise.resolve on line 57 is rejected //» () => ⇒ runs after sync code · microtask, only if the result of Promise.resolve on line 57 is rejected
(async () => { throw new Error(); })().catch(() => {}); //» catch ⇒ its callback runs after sync code · microtask, only if the promise was rejected: it is already settled //» () => ⇒ runs after sync code · microtask, only if the promise was rejected: it is already settled

pipeline(source, ...stages, () => {}); //» pipeline ⇒ its callback runs after sync code · I/O or next tick, once pipeline has finished //» () => ⇒ runs after sync code · I/O or next tick, once pipeline has finished
setTimeout(...stages, () => {}); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than its delay //» () => ⇒ unknown · what setTimeout does with this is not known here, so it may call it now, later or never
