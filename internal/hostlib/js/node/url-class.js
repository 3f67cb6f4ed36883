'use strict';

// URL, for both hosts. The natives parse and change it, and give its parts back.

const { codedError, missingArgs } = require('node/errors');

const SETTABLE = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];
const SHOWN = ['href', 'origin', ...SETTABLE.slice(0, -1), 'searchParams', 'hash'];

function parse(args) {
  if (args.length === 0) throw missingArgs('url');
  return args[1] === undefined ? binding.parseURL(`${args[0]}`) : binding.parseURL(`${args[0]}`, `${args[1]}`);
}

function parseOrThrow(args) {
  const parts = parse(args);
  if (parts !== null) return parts;
  const error = Object.assign(codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input: `${args[0]}` });
  if (args[1] !== undefined) error.base = `${args[1]}`;
  throw error;
}

class URL {
  #parts;
  #params;

  constructor(...args) {
    this.#parts = parseOrThrow(args);
  }

  static canParse(...args) {
    return parse(args) !== null;
  }

  static parse(...args) {
    return URL.canParse(...args) ? new URL(...args) : null;
  }

  static {
    for (const name of SETTABLE) {
      Object.defineProperty(URL.prototype, name, {
        enumerable: true,
        configurable: true,
        get() {
          return this.#parts[name];
        },
        set(value) {
          this.#parts = binding.updateURL(this.href, name, `${value}`);
          if (name === 'search') this.#linkParams();
        },
      });
    }
  }

  #linkParams() {
    if (this.#params === undefined) return;
    const URLSearchParams = require('node/search-params');
    URLSearchParams[URLSearchParams.link](this.#params, this.search, (query) => {
      this.#parts = binding.updateURL(this.href, 'search', query);
    });
  }

  get href() {
    return this.#parts.href;
  }

  set href(value) {
    this.#parts = parseOrThrow([value]);
    this.#linkParams();
  }

  get origin() {
    return this.#parts.origin;
  }

  get searchParams() {
    if (this.#params === undefined) {
      this.#params = new (require('node/search-params'))();
      this.#linkParams();
    }
    return this.#params;
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }

  get [Symbol.toStringTag]() {
    return 'URL';
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return this;
    return `${this.constructor.name} ${inspect(Object.fromEntries(SHOWN.map((name) => [name, this[name]])), options)}`;
  }
}

module.exports = URL;
