async function async1() {
  console.log('async1 start');
  await async2();
  console.log('async1 end');
}
async function async2() {
  console.log('async2');
}
console.log('script start');
setTimeout(() => console.log('setTimeout'), 0);
async1();
new Promise((resolve) => { console.log('promise1'); resolve(); }).then(() => console.log('promise2'));
console.log('script end');

// want: `async1` pauses on line 3 and leaves the stack, so that other code can run. | sync | (top level) |
// want: at [11] with {}\n  async1 is paused on line 3, waits for async2()
// want: The rest of `async1` joins the microtask queue.
// want: at [11] with {}\n  async1 is paused on line 3, ready: waits for its microtask
// want: `async1` is back on the stack, and carries on where it paused. | sync | async1 | microtask: then, host: setTimeout\n  at [3] with {}\n`console.log`
