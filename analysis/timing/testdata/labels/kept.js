// A function that the project's own code keeps is labelled by where it is then called.
export class Queue {
  #jobs = [];
  byName = {};
  add(run) { this.#jobs.push({ run }); }
  drain() { for (const { run } of this.#jobs.splice(0)) run(); }
  on(name, listener) { (this.byName[name] ??= []).push(listener); }
  emit(name) { this.byName[name].forEach((listener) => setTimeout(listener)); } //» (listener) => ⇒ runs now if the receiver is an array · forEach makes all its calls before returning; a stream, an iterator or an observable would call back later //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 1 ms, Node's shortest delay; ticks and microtasks run first //» listener ⇒ runs after sync code · timer, no sooner than 1 ms, Node's shortest delay; ticks and microtasks run first
  whenDone(done) { this.done = done; }
  finish() { this.done?.(); }
  forget(lost) { this.lost = lost; }
}
const queue = new Queue();
queue.add(() => {}); //» () => ⇒ runs when it is called · queue.add keeps it in this.#jobs, from where it is called on line 6
queue.on('a', () => {}); //» () => ⇒ runs when it is called · queue.on keeps it in this.byName, from where it is handed on: timer, set up on line 8
queue.whenDone(() => {}); //» () => ⇒ runs when it is called · queue.whenDone keeps it in this.done, from where it is called on line 10
queue.forget(() => {}); //» () => ⇒ unknown · queue.forget keeps this or hands it on, so it may run now, later or never
function once(run) { return () => run(); }
export const start = once(() => {}); //» () => ⇒ runs when it is called · once keeps it for another function, which calls it on line 18

// Options are followed only while nothing else can reach them.
function load({ before, after }) { before(); queueMicrotask(after); } //» queueMicrotask ⇒ its callback runs after sync code · microtask, before any timer: it waits for nothing //» after ⇒ runs after sync code · microtask, before any timer: it waits for nothing
load({ before() {}, after() {} }); //» load ⇒ schedules · it returns without waiting for the queueMicrotask call on line 22 //» before() ⇒ runs now · load calls it before returning, on line 22 //» after() ⇒ runs after sync code · microtask, before any timer: it waits for nothing; load sets that up on line 22
function leak(options) { options.before(); report(options); }
leak({ before() {} }); //» before() ⇒ unknown · leak keeps this or hands it on, so it may run now, later or never
function indirect(options) { options.before(); options.again(); }
indirect({ before() {}, again() { setTimeout(this.before); } }); //» before() ⇒ runs in more than one way · timer, set up on line 27; or whenever the code that gets it on line 27 calls it //» again() ⇒ unknown · indirect keeps this or hands it on, so it may run now, later or never //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 1 ms, Node's shortest delay; ticks and microtasks run first //» before ⇒ runs after sync code · timer, no sooner than 1 ms, Node's shortest delay; ticks and microtasks run first
