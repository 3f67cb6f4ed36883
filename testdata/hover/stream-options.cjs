const { Readable, Writable, Transform, finished, pipeline, PassThrough } = require('stream');
const r = Readable.from([1, 2]); r.map(/*^later*/x => x).forEach(/*^later*/x => {});
const w = new Writable({ /*^stack*/write(c, e, cb) { cb(); }, /*^stack*/final(cb) { cb(); } }); w.write('a', /*^later*/() => {}); w.end(/*^later*/() => {}); finished(w, /*^later*/() => {});
const p = new PassThrough(); p.on('data', /*^stack*/() => {}); p.write('a');
pipeline(Readable.from(['a']), new Transform({ /*^later*/transform(c, e, cb) { cb(null, c); } }), new PassThrough().resume(), /*^later*/() => {});
new ReadableStream({ /*^now*/start(c) {}, /*^later*/pull(c) { c.close(); } });
const rl = require('readline').createInterface({ input: Readable.from(['a\n']) }); rl.on('line', /*^stack*/() => {});
const ac = new AbortController(); ac.signal.addEventListener('abort', /*^stack*/() => {}); ac.abort();
const { port1, port2 } = new MessageChannel(); port1.on('message', /*^later*/() => port1.close()); port2.postMessage(1);
