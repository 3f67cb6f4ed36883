import { compose, PassThrough, pipeline, Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';

// A slow call does not keep the next ones from starting: here the first waits for the third.
const third = Promise.withResolvers();
const mapping = (n) => (n === 1 ? third.promise : n === 3 ? (third.resolve(1), n) : n);
console.log(await Readable.from([1, 2, 3, 4]).map(mapping, { concurrency: 2 }).toArray());

// A result is not held back until there are as many calls as may run.
const source = new PassThrough({ objectMode: true });
source.write('alone');
console.log(await source.map((row) => row, { concurrency: 4 }).find(() => true));

let written = '';
async function* slowly(rows) {
  for await (const row of rows) yield await sleep(1, row);
}
const sink = new Writable({ write: (chunk, _encoding, done) => done(void (written += chunk)) });
await finished(compose(new PassThrough(), slowly, sink).end('all'));
console.log(written);

// A pipeline that ends in an async function leaves no error behind.
const count = async (rows) => (await Array.fromAsync(rows)).length;
pipeline(Readable.from(['a', 'b']), count, console.log);
