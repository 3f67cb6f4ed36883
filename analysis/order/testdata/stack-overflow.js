let depth = 0;
function dive() {
  depth++;
  dive();
}
try {
  dive();
} catch (error) {
  console.log(error.name);
}
console.log(depth);

/* expected
9: sync "RangeError"
11: sync output
complete: true
*/
