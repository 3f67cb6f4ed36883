setTimeout(() => console.log('timer'), 10);
setImmediate(() => console.log('imm'));
Atomics.wait(
  new Int32Array(new SharedArrayBuffer(4)),
  0,
  0,
  60,
);
console.log('woke');
