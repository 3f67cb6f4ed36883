function show(error) {
  const own = error.stack.split('\n').filter((line) => !/node:|<anonymous>\)/.test(line));
  console.log(own.join('\n').replaceAll(__filename, 'here'));
}

class Order {
  constructor() {
    show(new Error('in a constructor'));
  }

  total() {
    return [1].map((price) => show(new RangeError('in a callback')));
  }

  static parse(text) {
    return text.length;
  }
}
new Order().total();

try {
  Order.parse();
} catch (error) {
  show(error);
}

class HttpError extends Error {
  constructor(status) {
    super(`status ${status}`, { cause: status });
    this.name = 'HttpError';
  }
}
const fail = () => new HttpError(404);
show(fail());
console.log(fail() instanceof HttpError, fail().cause, Object.keys(fail()), Object.getPrototypeOf(TypeError) === Error);

function OldStyle(message) {
  this.name = 'OldStyle';
  this.message = message;
  Error.captureStackTrace(this, OldStyle);
}
const cart = {
  add() {
    /* naïve 🙂 */ show(new OldStyle('captured'));
  },
};
cart.add();

async function load() {
  show(Error('before the first await'));
}
load();

Error.prepareStackTrace = (error, frames) => frames.map((frame) => `${frame.getFunctionName()}:${frame.getLineNumber()}`);
console.log((function named() { return new Error().stack[0]; })());
delete Error.prepareStackTrace;

Error.stackTraceLimit = 0;
console.log(new Error('bare').stack);
Error.stackTraceLimit = 10;

async function query() {
  await null;
  return undefined.rows;
}
async function report() {
  await query();
}
(async () => {
  await report();
})().catch(show);
