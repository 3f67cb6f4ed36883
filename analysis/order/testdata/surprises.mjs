async function viaPromise() {
  return Promise.resolve();
}
process.nextTick(() => console.log('tick'));
viaPromise().then(() => console.log('returned a promise'));
Promise.resolve().then(() => console.log('plain'));

/* expected
6: microtask callback; It runs before process.nextTick callbacks: a module is itself evaluated in a microtask, so that queue is emptied first.
6: microtask "plain"
5: microtask callback; It runs two microtasks later than it would for a plain value: a promise that is resolved with another promise takes one to call its then, and one to hear back.
5: microtask "returned a promise"
4: nextTick "tick"
complete: true
*/
