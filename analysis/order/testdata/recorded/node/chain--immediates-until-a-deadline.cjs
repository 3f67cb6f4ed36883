const start = Date.now();
let slices = 0;
function slice() {
  slices += 1;
  if (Date.now() - start >= 50) {
    console.log('done', slices > 0);
    return;
  }
  setImmediate(slice);
}
slice();
console.log('started');
