function throttle(fn, ms) {
  let last = 0;
  return (...args) => {
    const now = Date.now();
    if (now - last >= ms) {
      last = now;
      fn(...args);
    } else console.log('dropped', ...args);
  };
}
const log = throttle((x) => console.log('ran', x), 100);
log('a');
log('b');
setTimeout(log, 40, 'c');
setTimeout(log, 160, 'd');
setTimeout(log, 200, 'e');
setTimeout(log, 320, 'f');
