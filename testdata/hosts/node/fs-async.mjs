import fs from 'node:fs';
import { mkdtemp, open, opendir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';

const directory = await mkdtemp(`${tmpdir()}/trace-`);
const file = `${directory}/file`;
const callBack = (name, ...args) => new Promise((resolve) => fs[name](...args, (...results) => resolve(results)));

await new Promise((resolve) => {
  fs.readFile('files/lines.txt', () => resolve(console.log('read')));
  setImmediate(console.log, 'an immediate beats a whole read');
});
fs.readFile(file, { signal: AbortSignal.abort() }, (error) => console.log('called back at once with', error.name));
console.log('returned');
console.log(await callBack('writeFile', file, 'abc'), await callBack('readFile', file, 'utf8'), await callBack('exists', file));
console.log((await callBack('readFile', 'missing.txt')).map((error) => ({ ...error })));
const [, fd] = await callBack('open', file, 'r+');
console.log(await callBack('write', fd, 'X', 1), await promisify(fs.read)(fd, Buffer.alloc(4), 0, 4, 0), await callBack('close', fd));
await readFile().catch((error) => console.log(error.code));
await readFile(file, { signal: AbortSignal.abort() }).catch((error) => console.log(error.name, error.code));

await writeFile(file, Readable.from(['from ', 'a stream']));
const handle = await open(file, 'a+');
console.log(await handle.write('!'), await handle.read(Buffer.alloc(4), 0, 4, 0), (await handle.stat()).size, await handle.readFile('utf8'));
await handle.close();
await handle.stat().catch((error) => console.log(error.code, handle.fd));
for await (const entry of await opendir(directory)) console.log(entry.name, entry.isFile());

function spy(stream, name) {
  for (const event of ['open', 'ready', 'data', 'end', 'finish', 'error', 'close']) {
    stream.on(event, (value) => console.log(name, event, event === 'open' ? typeof value : (value?.code ?? value)));
  }
  return new Promise((resolve) => stream.on('close', resolve));
}
await spy(fs.createReadStream('files/lines.txt', { encoding: 'utf8', highWaterMark: 8, start: 6, end: 20 }), 'part');
await spy(fs.createReadStream('missing.txt'), 'missing');
const log = fs.createWriteStream(file);
log.write('one ', () => console.log('written'));
await spy(log.end('two', () => console.log('ended', log.bytesWritten)), 'log');
await pipeline(fs.createReadStream('files/lines.txt'), fs.createWriteStream(file, { flags: 'a' }));
for await (const line of createInterface({ input: fs.createReadStream(file) })) console.log([line]);
await rm(directory, { recursive: true });
