const bytes = new Uint8Array([3, 4]);
const copy = structuredClone(bytes);
bytes[0] = 9;
console.log(copy[0], copy.length);
