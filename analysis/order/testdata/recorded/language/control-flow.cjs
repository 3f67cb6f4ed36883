outer: for (const i of [1, 2, 3]) {
  for (let j = 0; ; j++) {
    try {
      if (j === i) continue outer;
      if (i === 3) break outer;
    } finally {
      console.log('left', i, j);
    }
  }
}
function overridden() {
  try {
    throw new RangeError('lost');
  } catch ({ name }) {
    return name;
  } finally {
    console.log('cleaning up');
  }
}
console.log(overridden());
for (const key in { b: 1, 2: 1, a: 1, 1: 1, __proto__: { inherited: 1 } }) console.log(key);
switch (3) {
  default:
    console.log('default');
  case 1:
    console.log('falls through');
    break;
  case 2:
    console.log('not reached');
}
console.log(hoisted(), typeof later);
function hoisted() {
  return 'hoisted';
}
var later = 1;
for (const fail of [() => early, () => null.x, () => later(), () => (fixed = 2), () => new Array(-1)]) {
  try {
    fail();
  } catch (error) {
    console.log(error.name);
  }
}
const early = 1;
const fixed = 1;
