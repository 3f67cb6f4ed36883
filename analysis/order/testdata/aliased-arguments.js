function throughArguments(value) {
  arguments[0] = 9;
  console.log(value);
}
function onlyReads(value) {
  console.log(value, arguments.length);
}
throughArguments(1);
onlyReads(1);
process.env.COUNT = 1;
console.log(process.env.COUNT + 1);

/* expected
8: sync output
9: sync "1 1"
11: sync "11"
complete: true
*/
