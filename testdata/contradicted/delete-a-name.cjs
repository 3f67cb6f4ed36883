var kept = 1;
globalThis.loose = 2;
console.log(delete NaN, delete kept, delete loose, typeof loose);
