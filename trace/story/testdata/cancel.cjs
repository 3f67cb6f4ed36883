setTimeout(function a() { clearTimeout(third); }, 10);
setTimeout(function b() {}, 20);
const third = setTimeout(function c() {}, 30);
const end = Date.now() + 100;
while (Date.now() < end);

// want: `c` joins the task queue, where it must wait: the stack is busy. | sync | (top level) | task: a, task: b, task: c
// want: `c` is cancelled, and will not run. | timer | a clearTimeout | task: b
