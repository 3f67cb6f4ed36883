'use strict';

// Reads a stream line by line. No stream of a trace is a terminal, so there is no line editing.

const { abortError, codedError } = require('node/errors');
const EventEmitter = require('node/events');
const { lacking } = require('node/lacking');
const { StringDecoder } = require('node/string-decoder');
const nextTick = require('node/ticks')('readline');

class Interface extends EventEmitter {
  #decoder = new StringDecoder();
  #unfinished = '';
  #endedWithReturn = false;
  #prompt;
  #answer = null;
  #lines;

  constructor(first, output) {
    super();
    const options = first?.input ? first : { input: first, output };
    Object.assign(this, { input: options.input, output: options.output, terminal: false, paused: false });
    this.#prompt = options.prompt ?? '> ';
    const listeners = Object.entries({
      data: (chunk) => this.#take(chunk),
      end: () => this.#takeEnd(),
      error: (error) => this.emit('error', error),
    });
    for (const [event, listener] of listeners) this.input.on(event, listener);
    this.once('close', () => {
      for (const [event, listener] of listeners) this.input.removeListener(event, listener);
    });
    if (options.signal?.aborted) nextTick(() => this.close());
    else options.signal?.addEventListener('abort', () => this.close(), { once: true });
    this.input.resume();
  }

  #take(chunk) {
    let text = this.#decoder.write(chunk);
    if (this.#endedWithReturn && text.startsWith('\n')) text = text.slice(1);
    this.#endedWithReturn = text.endsWith('\r');
    const lines = text.split(/\r\n|[\r\n\u2028\u2029]/);
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop();
    for (const line of lines) {
      const answer = this.#answer;
      this.#answer = null;
      if (answer) answer(line);
      else this.emit('line', line);
    }
  }

  #takeEnd() {
    if (this.#unfinished !== '') this.emit('line', this.#unfinished);
    this.close();
  }

  #checkOpen() {
    if (this.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
  }

  #show(text) {
    if (this.paused) this.resume();
    this.output?.write(text);
  }

  getPrompt() {
    return this.#prompt;
  }

  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  prompt() {
    this.#show(this.#prompt);
  }

  question(query, options, callback = options) {
    this.#checkOpen();
    if (options?.signal?.aborted) return;
    options?.signal?.addEventListener('abort', () => (this.#answer = null), { once: true });
    this.#answer ??= callback;
    this.#show(query);
  }

  write(text) {
    this.#checkOpen();
    this.#take(text);
  }

  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume() {
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    this.closed = true;
    this.emit('close');
  }

  [Symbol.asyncIterator]() {
    const { on, firstArgumentOnly } = require('node/events-await');
    this.#lines ??= on(this, 'line', { close: ['close'], highWaterMark: 1024, [firstArgumentOnly]: true });
    return this.#lines;
  }

  [Symbol.dispose]() {
    this.close();
  }
}

class PromisesInterface extends Interface {
  question(query, options) {
    return new Promise((resolve, reject) => {
      const signal = options?.signal;
      if (signal?.aborted) throw abortError(signal.reason);
      signal?.addEventListener('abort', () => reject(abortError(signal.reason)), { once: true });
      super.question(query, options, resolve);
    });
  }
}

// A function that writes an escape sequence, which `sequence` makes of the numbers that it is given.
function escaping(sequence) {
  return (stream, ...args) => {
    const callback = args.find((argument) => typeof argument === 'function');
    const text = sequence(...args.filter((argument) => argument !== callback));
    return stream?.write(text, callback) ?? true;
  };
}

function move(distance, back, forward) {
  return distance ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forward}` : '';
}

module.exports = {
  Interface,
  createInterface: (...args) => new Interface(...args),
  clearLine: escaping((direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`),
  clearScreenDown: escaping(() => '\x1b[0J'),
  cursorTo: escaping((x, y) => (y === undefined ? `\x1b[${x + 1}G` : `\x1b[${y + 1};${x + 1}H`)),
  moveCursor: escaping((dx, dy) => move(dx, 'D', 'C') + move(dy, 'A', 'B')),
  promises: {
    Interface: PromisesInterface,
    createInterface: (...args) => new PromisesInterface(...args),
    ...lacking('readline/promises', 'Readline'),
  },
  ...lacking('readline', 'emitKeypressEvents'),
};
