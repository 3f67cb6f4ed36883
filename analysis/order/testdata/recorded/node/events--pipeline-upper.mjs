import { Readable, Transform, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
await pipeline(
  Readable.from(['a', 'b']),
  new Transform({
    transform(c, _, cb) {
      cb(null, String(c).toUpperCase());
    },
    flush(cb) {
      console.log('flush');
      cb();
    },
  }),
  new Writable({
    write(c, _, cb) {
      console.log('write', String(c));
      cb();
    },
  }),
);
console.log('done');
