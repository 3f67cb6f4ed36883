import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import zlib from 'node:zlib';

const words = 'héllo '.repeat(1000);
for (const [pack, unpack] of [['gzip', 'gunzip'], ['deflate', 'inflate'], ['deflateRaw', 'inflateRaw'], ['gzip', 'unzip'], ['deflate', 'unzip']]) {
  const packed = zlib[`${pack}Sync`](words, { level: 9 });
  console.log(pack, packed.length < 100, String(await promisify(zlib[unpack])(packed)) === words);
}
console.log(String(zlib.inflateSync(Buffer.from('eJzLSM3JyQcABiwCFQ==', 'base64'))));
console.log(await text(Readable.from(['a', 'b']).pipe(zlib.createGzip()).pipe(zlib.createGunzip())));

for (const broken of ['this is not gzip', zlib.gzipSync(words).subarray(0, 20)]) {
  await promisify(zlib.gunzip)(broken).catch(({ code, errno, message }) => console.log(code, errno, message));
}
zlib.gzip('', () => console.log('thread pool'));
process.nextTick(() => console.log('tick'));
