const bytes = new Uint8Array([1, 257, -1, 2.9]);
bytes[0] += 255;
bytes[9] = 1;
console.log(bytes.join(), bytes.length, bytes[9], ArrayBuffer.isView(bytes));
const signed = new Int8Array(4).fill(200, 1, -1);
signed[3] = '7';
console.log([...signed], new Uint32Array([-1])[0], new Float64Array([0.5])[0]);
for (const byte of bytes) {
  bytes[1] = 5;
  if (byte) setImmediate(() => console.log('byte', byte));
}
