'use strict';

// TextEncoder and TextDecoder, for both hosts.

const { encode, bytesOf } = require('node/buffer/encodings');
const { codedError, invalidArgType } = require('node/errors');

const inspectHook = Symbol.for('nodejs.util.inspect.custom');

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    return encode(`${input}`);
  }

  encodeInto(source, destination) {
    if (!(destination instanceof Uint8Array)) throw invalidArgType('dest', 'Uint8Array', destination);
    const progress = { read: 0, written: 0 };
    for (const character of source) {
      const bytes = encode(character);
      if (progress.written + bytes.length > destination.length) break;
      destination.set(bytes, progress.written);
      progress.read += character.length;
      progress.written += bytes.length;
    }
    return progress;
  }

  [inspectHook]() {
    return { encoding: this.encoding };
  }
}

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  #held = new Uint8Array(0);
  #atStart = true;

  constructor(label = 'utf-8', options) {
    this.#encoding = binding.encodingName(`${label}`);
    if (this.#encoding === '') {
      throw codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
    }
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  get encoding() {
    return this.#encoding;
  }

  get fatal() {
    return this.#fatal;
  }

  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  decode(input = new Uint8Array(0), options) {
    if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) {
      throw invalidArgType('input', ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'], input);
    }
    const bytes = new Uint8Array(this.#held.length + input.byteLength);
    bytes.set(this.#held);
    bytes.set(bytesOf(input), this.#held.length);
    const [text, used, isValid] = binding.decodeText(bytes, this.#encoding, !options?.stream);
    const dropsBOM = this.#atStart && !this.#ignoreBOM && text.startsWith('\ufeff');
    this.#held = bytes.subarray(used);
    this.#atStart = !options?.stream || (this.#atStart && text === '');
    if (this.#fatal && !isValid) {
      const message = `The encoded data was not valid for encoding ${this.#encoding}`;
      throw codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
    }
    return dropsBOM ? text.slice(1) : text;
  }

  [inspectHook](_depth, options, inspect) {
    return `TextDecoder ${inspect({ encoding: this.#encoding, fatal: this.#fatal, ignoreBOM: this.#ignoreBOM }, options)}`;
  }
}

module.exports = { TextEncoder, TextDecoder };
