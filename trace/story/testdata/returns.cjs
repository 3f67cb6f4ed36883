let cups = 0;
const tray = [];
function pour(tea) {
  cups++;
  tray.push(tea);
}
function counter() {
  let cups = 1;
  return function next() { cups++; };
}
function spill(mess) {
  throw new Error(`${mess} spilt`);
}
pour('green');
counter()();
try { spill('milk'); } catch {}
try { JSON.parse('{'); } catch (error) {}
Math.abs(1);
spill('tea');

// want: `tray.push` ends, and leaves the stack. | sync | (top level) pour | \n  at [14 5] with {tea="green" cups=1 tray=Array(1)}
// want: `pour` ends, and leaves the stack. | sync | (top level) | \n  at [14] with {cups=1 tray=Array(1)}
// want: `next` ends, and leaves the stack. | sync | (top level) | \n  at [15] with {cups=1 tray=Array(1)}
// want: Next is line 12: `throw new Error(`${mess} spilt`);`
// want: An exception throws `spill` off the stack: it does not return. | sync | (top level) | \n  at [16]
// want: An exception is thrown, by `JSON.parse` or by the code just after it.
// want: `Math.abs` ends
// want: `new Error` ends
// want: An exception throws the top level off the stack
// never: `spill` ends
