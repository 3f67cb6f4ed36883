const { StringDecoder } = require('node:string_decoder');
const { isUtf8 } = require('node:buffer');
const attempt = require('./support/attempt.cjs');

const text = Buffer.from('añb€😀');
for (const encoding of ['utf8', 'hex', 'base64', 'base64url', 'latin1', 'ascii', 'UCS-2']) {
  const encoded = text.toString(encoding);
  console.log([encoded, Buffer.from(encoded, encoding), Buffer.byteLength(encoded, encoding)]);
}
console.log(Buffer.from('abzz01', 'hex'), Buffer.from('abc', 'hex'), Buffer.from('Y Q\n==YQ', 'base64'), Buffer.from('YWJjZ', 'base64'));
console.log(Buffer.from('\ud800'), [Buffer.from([0xf0, 0x9f, 0x41, 0xff, 0xed, 0xa0, 0x80]).toString()], isUtf8(Buffer.of(0xff)));
console.log(Buffer.alloc(5, 'ab'), Buffer.alloc(2, 257), Buffer.alloc(60), Buffer.alloc(0), Buffer.from([1, 256, '3']), { text });
console.log(JSON.stringify(text.subarray(0, 2)), Buffer.from(JSON.parse('{"type":"Buffer","data":[1]}')), `${text}`, text.map((byte) => byte & 1));
console.log(Buffer.concat([text, new Uint8Array(1)], 13), Buffer.compare(text, Buffer.from('b')), text.equals(Buffer.from(text)));
console.log(text.indexOf('€'), text.indexOf(0x62, -8), text.lastIndexOf('a', -20), text.includes('zz'), text.toString('utf8', 1, 3));
for (const offset of [undefined, null, 1, -2, 9, -9]) {
  const haystack = Buffer.from('abab');
  console.log(['ab', ''].flatMap((needle) => [haystack.indexOf(needle, offset), haystack.lastIndexOf(needle, offset)]));
}

const shared = Buffer.from('hello');
shared.slice(1, -1).fill('-');
console.log(shared.toString(), shared.write('€€', 1), shared, text.copy(shared, 3), shared, Buffer.from(new ArrayBuffer(4), 1, 2));

const numbers = Buffer.alloc(8);
for (const [type, value] of Object.entries({ Int8: -2, UInt16BE: 513, Int32LE: -5, FloatBE: 1.5, DoubleLE: Math.PI, BigInt64BE: -3n })) {
  console.log(numbers[`write${type}`](value), numbers, numbers[`read${type}`]());
}
console.log(numbers.writeIntBE(-(2 ** 40), 1, 6), numbers.readIntBE(1, 6), numbers.readUintLE(0, 3), numbers.swap32());
for (const misuse of [
  () => Buffer.from(5), () => Buffer.alloc(-1), () => Buffer.alloc('1'), () => text.toString('klingon'), () => Buffer.concat(['a']),
  () => numbers.writeUInt8(256), () => numbers.writeInt16LE(1e6), () => numbers.readInt32LE(6), () => Buffer.alloc(1).readInt16BE(),
  () => numbers.writeBigUInt64LE(-1n), () => Buffer.alloc(3).swap16(), () => text.equals('a'), () => Buffer.byteLength(1),
]) {
  attempt(misuse);
}

for (const encoding of ['utf8', 'utf16le', 'base64']) {
  const decoder = new StringDecoder(encoding);
  const bytes = encoding === 'utf16le' ? Buffer.from('a😀', encoding) : text.subarray(0, -1);
  console.log([...bytes].map((byte) => decoder.write(Buffer.of(byte))).join(encoding === 'utf16le' ? '' : '|'), decoder.end());
}
const streaming = new TextDecoder();
console.log([streaming.decode(Buffer.from('\ufeffa€').subarray(0, 5), { stream: true }), streaming.decode(Buffer.of(0x82, 0xac))], streaming);
console.log(new TextEncoder().encode('é'), new TextEncoder().encodeInto('a€b', new Uint8Array(3)));
console.log(new TextDecoder('latin1').encoding, new TextDecoder('utf-16be').decode(Uint8Array.of(0, 65).buffer));
attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(0xff)));
attempt(() => new TextDecoder('klingon'));
