{
  const inner = 1;
  console.log(inner);
}
console.log(typeof inner, typeof notDefined);
try {
  console.log(inner);
} catch (error) {
  console.log(error.name, error.message);
}
try {
  (() => {
    'use strict';
    undeclaredTotal = 1;
  })();
} catch (error) {
  console.log(error.message);
}
