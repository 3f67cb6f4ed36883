// Seeded random uses of streams. Each line has one scenario's events, among ticks (T) and microtasks (m).
const { PassThrough, Readable, Transform, Writable, finished, pipeline, promises } = require('node:stream');

let seed = 1;
let events;
const log = (...words) => events.push(words.map((word) => word?.code ?? word?.message ?? word).join(':'));
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const pick = (...choices) => choices[random(choices.length)];
const sometimes = (members) => (random(4) === 0 ? members : {});
const anyDelay = () => pick((fn) => fn(), process.nextTick, queueMicrotask, setImmediate);

function failingAt(message) {
  let left = pick(Infinity, Infinity, Infinity, random(3));
  return () => (left-- === 0 ? new Error(message) : null);
}

function spied(name, stream) {
  for (const event of ['end', 'finish', 'drain', 'pause', 'resume', 'unpipe', 'close']) stream.on(event, () => log(name, event));
  return stream.on('error', (error) => log(name, error));
}

function commonOptions() {
  const later = anyDelay();
  return { highWaterMark: pick(1, 2, 16), objectMode: pick(true, false), ...sometimes({ destroy: (error, done) => later(() => done(error)) }) };
}

async function* generated(failure) {
  for (const chunk of ['g', 'h']) {
    const error = failure();
    if (error) throw error;
    yield chunk;
  }
}

function source() {
  const [later, failure, chunks] = [anyDelay(), failingAt('read'), ['a', 'b', 'c'].slice(random(4))];
  function read() {
    later(() => (failure() ? this.destroy(new Error('read')) : log('push', this.push(chunks.shift() ?? null))));
  }
  const plain = () => new Readable({ ...commonOptions(), read, ...sometimes({ construct: later }) });
  return spied('r', pick(plain, plain, () => Readable.from(chunks), () => Readable.from(generated(failure)))());
}

function sink() {
  const [later, failure] = [anyDelay(), failingAt('write')];
  const write = (chunk, encoding, done) => log('write', chunk) && later(() => done(failure()));
  const writev = (chunks, done) => log('writev', chunks.length) && later(done);
  return spied('w', new Writable({ ...commonOptions(), write, ...sometimes({ writev }), ...sometimes({ final: later }) }));
}

function middle() {
  const [later, failure] = [anyDelay(), failingAt('transform')];
  const transform = (chunk, encoding, done) => later(() => done(failure(), `${chunk}!`));
  const flush = (done) => later(() => done(null, 'flushed'));
  return spied('t', random(3) === 0 ? new PassThrough() : new Transform({ ...commonOptions(), transform, ...sometimes({ flush }) }));
}

function feed(stream, steps = 1 + random(5)) {
  if (steps === 0) return stream.end((error) => log('ended', error));
  const write = () => log(stream.write('x', pick(undefined, (error) => log('written', error))));
  const step = pick(write, write, write, write, () => stream.cork(), () => stream.uncork(), () => stream.destroy());
  return anyDelay()(() => {
    step();
    feed(stream, steps - 1);
  });
}

function watched(stream) {
  finished(stream, (error) => log('finished', error));
  return stream;
}

async function* asking(chunks) {
  for await (const chunk of chunks) yield `${chunk}?`;
}

const scenarios = [
  () => watched(source()).on('data', log),
  (stream = source()) => stream.on('data', () => setImmediate(() => stream.resume()) && stream.pause()),
  (stream = source(), size = pick(undefined, 2)) => stream.on('readable', () => log('read', stream.read(size), stream.read(size))),
  async () => {
    for await (const chunk of source()) if (log(chunk) && random(4) === 0) break;
  },
  () => feed(watched(sink())),
  () => feed(watched(middle()).on('data', log)),
  () => source().pipe(middle()).pipe(sink()),
  () => pipeline(source(), middle(), sink(), (error) => log('done', error)),
  () => promises.pipeline(source(), asking, sink()),
];

function repeat(schedule, times, action) {
  schedule(() => {
    action(times);
    if (times > 1) repeat(schedule, times - 1, action);
  });
}

function run(index) {
  events = [];
  scenarios[index % scenarios.length]()?.then?.(() => log('fulfilled'), log);
  repeat(process.nextTick, 6, () => log('T'));
  repeat(queueMicrotask, 12, () => log('m'));
  repeat(setImmediate, 25, (left) => {
    if (left > 1) return;
    console.log(events.join(' '));
    if (index < 179) run(index + 1);
  });
}
run(0);
