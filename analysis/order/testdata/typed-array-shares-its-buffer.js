const viewed = new Uint8Array(2);
new DataView(viewed.buffer).setUint8(0, 7);
console.log(viewed[0]);
const sorted = new Uint8Array([2, 1]);
sorted.sort();
console.log(sorted[0]);
const random = new Uint8Array(2);
crypto.getRandomValues(random);
console.log(random[0]);
const borrowed = new Uint8Array([2, 1]);
Array.prototype.reverse.call(borrowed);
console.log(borrowed[0]);
const assigned = new Uint8Array(2);
Object.assign(assigned, [300]);
console.log(assigned[0]);
console.log(new Uint8Array(1));

/* expected
3: sync output
6: sync output
9: sync output
12: sync output
15: sync "44"
16: sync output
complete: true
*/
