import { Readable, Transform, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
const double = new Transform({
  objectMode: true,
  transform(n, _, done) {
    console.log('transform', n);
    done(null, n * 2);
  },
});
const sink = new Writable({
  objectMode: true,
  write(n, _, done) {
    console.log('write', n);
    setImmediate(done);
  },
});
await pipeline(Readable.from([1, 2, 3]), double, sink);
console.log('done');
