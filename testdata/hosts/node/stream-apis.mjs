import stream, { Duplex, PassThrough, Readable, Writable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { inherits } from 'node:util';

const numbers = () => Readable.from([1, 2, 3, 4]);
const codeOf = (error) => console.log(error.code ?? error.message);
console.log(await numbers().map(async (n) => n * 2, { concurrency: 2 }).filter((n) => n > 2).drop(1).take(1).toArray());
console.log(await numbers().flatMap((n) => [n, n]).reduce((a, b) => a + b), await numbers().find((n) => n > 1));
console.log(await numbers().some((n) => n > 9), await numbers().every((n) => n > 0), await numbers().forEach(() => {}));
console.log(await json(Readable.from(['{"a"', ':1}'])), await text(Readable.from([Buffer.of(0xc3), Buffer.of(0xa9)])));

async function* shout(source) {
  for await (const chunk of source) yield String(chunk).toUpperCase();
}
console.log(await text(stream.compose(new PassThrough(), shout).end('composed')), await text(Duplex.from(Promise.resolve('kept'))));
const [near, far] = stream.duplexPair();
near.end('across');
console.log(await text(far), near instanceof Writable, stream.isReadable(near), stream.isErrored(near));

function Old() {
  Readable.call(this, { encoding: 'hex' });
}
inherits(Old, Readable);
Old.prototype._read = () => {};
const old = new Old();
old.push('bc');
old.unshift('61', 'hex');
console.log(old.readableLength, old.read(3), old.read(), old.read(), old.readableFlowing, old.readableHighWaterMark);

const controller = new AbortController();
setTimeout(() => controller.abort(), 1);
await pipeline(new PassThrough(), new PassThrough(), { signal: controller.signal }).catch(codeOf);
await finished(new PassThrough().destroy()).catch(codeOf);
await finished(new Readable().resume()).catch(codeOf);
await finished(new PassThrough().end().end('late')).catch(codeOf);
await finished(new Writable({ write: (chunk, encoding, done) => done(done()) }).end('twice')).catch(codeOf);
for (const chunk of [null, 5]) await Promise.try(() => new PassThrough().write(chunk)).catch(codeOf);
