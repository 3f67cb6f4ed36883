class Point { x = 1; get y() { return 2; } }
const shared = { n: 1 };
const original = { shared, again: shared, point: new Point(), set: new Set([shared]), holes: [1, , 3], pattern: /a/gi, bytes: new Uint8Array([1, 2]), big: 1n };
original.self = original;
const copy = structuredClone(original);
console.log(copy, copy.shared === copy.again, copy.shared === shared, copy.set.has(copy.shared));
const error = structuredClone(Object.assign(new RangeError('far', { cause: 1 }), { extra: true }));
console.log(error instanceof RangeError, error.message, error.cause, error.extra);
const buffer = new ArrayBuffer(4);
console.log(structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.byteLength);
console.log(btoa('héllo'), atob(' aOlsbG8= '), atob('aGk'));
