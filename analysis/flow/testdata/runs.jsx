import fs from 'fs';

setTimeout(() => {}); // runs: [timer]
process.nextTick(() => {}); // runs: [tick]
fs.readFile('a', () => {}); // runs: [I/O]
items.forEach(() => {}); // runs: [now]
emitter.once('done', () => {}); // runs: [listener done]
button.onclick = () => {}; // runs: [event click]
<a onKeyDown={() => {}} />; // runs: [event keydown]
<Link onClick={() => {}} />; // runs: [unknown]
elsewhere(() => {}); // runs: [unknown]
setTimeout(elsewhere, 0, () => {}); // runs: [unknown]

function unused() {} // runs: []
export function exported() {} // runs: [unknown]

function both() {} // runs: [immediate, now]
both.call(null);
const alias = both.bind(null);
setImmediate(alias);

function later(callback) { // param: [timer]
  setTimeout(() => callback(), 1);
}
later(() => {}); // runs: [timer]

function afterAwait(callback) { // param: [microtask]
  (async () => {
    await null;
    callback();
  })();
}

async function maybeAwait(ready, callback) { // param: [microtask, now]
  if (!ready) await null;
  callback?.();
}

function retry(callback) { // param: [I/O]
  fs.stat('a', (error) => (error ? retry(callback) : callback()));
}

function debounce(callback) { // param: [timer]
  return () => setTimeout(callback, 5);
}

function wrap(callback) { // param: [unknown]
  return () => callback();
}

function keep(callback) { // param: [unknown]
  kept.callback = callback;
}

function ignore(callback) {} // param: []

function factory() {
  return () => {}; // runs: [frame]
}
requestAnimationFrame(factory());

class Clock {
  start() {
    setInterval(this.tick.bind(this), 10);
  }

  tick() {} // runs: [timer, unknown]
}

(function poll() { // runs: [now, timer]
  setTimeout(poll);
})();
