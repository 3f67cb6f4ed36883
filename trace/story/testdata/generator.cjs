class Pot {}
class Teapot extends Pot { constructor() { super(); } }
function* cups() { yield 1; }
new Teapot();
for (const cup of cups()) console.log(cup);
const more = cups();
for (const round of [1, 2]) more.next();

// want: Next is line 4
// want: `new Teapot` is called, and goes on top of the stack. | sync | (top level) new Teapot |
// want: `new Teapot` ends, and leaves the stack. | sync | (top level) |
// want: `cups` is called, and goes on top of the stack. | sync | (top level) cups |
// want: `cups` pauses on line 3 and leaves the stack, so that other code can run. | sync | (top level) |
// want: The program prints `1`.
// want: `console.log` ends
// want: `cups` is back on the stack, and carries on where it paused. | sync | (top level) cups |
// want: `cups` ends, and leaves the stack. | sync | (top level) |
// want: `cups` is back on the stack, and carries on where it paused. | sync | (top level) more.next cups |
// never: is called on line 4
// never: `cups` is called on line 5
