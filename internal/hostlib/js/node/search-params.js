'use strict';

// URLSearchParams, for both hosts.

const { codedError, missingArgs } = require('node/errors');
const { percentDecode, percentEncode } = require('node/url/percent');
const { validateFunction } = require('node/validate');

// How a URL keeps its searchParams in step with itself.
const link = Symbol('link');

const decodePart = (text) => percentDecode(text.replaceAll('+', ' '));
const encodePart = (text) => percentEncode(text, /[^\w *.-]+/g).replaceAll(' ', '+');

function parsePairs(query) {
  const parts = (query.startsWith('?') ? query.slice(1) : query).split('&').filter((part) => part !== '');
  return parts.map((part) => {
    const [name, ...rest] = part.split('=');
    return [decodePart(name), decodePart(rest.join('='))];
  });
}

function toPair(entry) {
  const pair = typeof entry === 'object' && entry?.[Symbol.iterator] ? Array.from(entry, (part) => `${part}`) : [];
  if (pair.length === 2) return pair;
  throw codedError(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
}

function requireArguments(args, ...names) {
  if (args.length < names.length) throw missingArgs(...names);
  return args.map((argument, index) => (argument === undefined && index >= names.length ? argument : `${argument}`));
}

const matching =
  ([name, value]) =>
  (pair) =>
    pair[0] === name && (value === undefined || pair[1] === value);

class URLSearchParams {
  #pairs;
  #onChange;

  constructor(init) {
    if (init === null || typeof init !== 'object') this.#pairs = parsePairs(`${init ?? ''}`);
    else this.#pairs = Array.from(init[Symbol.iterator] ? init : Object.entries(init), toPair);
  }

  static [link](params, query, onChange) {
    params.#pairs = parsePairs(query);
    params.#onChange = onChange;
  }

  #update(pairs) {
    this.#pairs = pairs;
    this.#onChange?.(this.toString());
  }

  // Iterators see the changes that are made while they run.
  *#walk(select) {
    for (let index = 0; index < this.#pairs.length; index++) yield select(this.#pairs[index]);
  }

  get size() {
    return this.#pairs.length;
  }

  append(...args) {
    this.#pairs.push(requireArguments(args, 'name', 'value').slice(0, 2));
    this.#update(this.#pairs);
  }

  delete(...args) {
    const matches = matching(requireArguments(args, 'name'));
    this.#update(this.#pairs.filter((pair) => !matches(pair)));
  }

  get(...args) {
    return this.getAll(...args)[0] ?? null;
  }

  getAll(...args) {
    const [name] = requireArguments(args, 'name');
    return this.#pairs.filter(matching([name])).map((pair) => pair[1]);
  }

  has(...args) {
    return this.#pairs.some(matching(requireArguments(args, 'name')));
  }

  set(...args) {
    const [name, value] = requireArguments(args, 'name', 'value');
    const first = this.#pairs.findIndex(matching([name]));
    const pairs = this.#pairs.filter((pair) => pair[0] !== name);
    pairs.splice(first < 0 ? pairs.length : first, 0, [name, value]);
    this.#update(pairs);
  }

  sort() {
    this.#update(this.#pairs.sort(([a], [b]) => Number(a > b) - Number(a < b)));
  }

  entries() {
    return this.#walk((pair) => [...pair]);
  }

  keys() {
    return this.#walk((pair) => pair[0]);
  }

  values() {
    return this.#walk((pair) => pair[1]);
  }

  forEach(callback, self) {
    validateFunction(callback, 'callback');
    for (const [name, value] of this) callback.call(self, value, name, this);
  }

  toString() {
    return this.#pairs.map((pair) => pair.map(encodePart).join('=')).join('&');
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  get [Symbol.toStringTag]() {
    return 'URLSearchParams';
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const entries = this.#pairs.map((pair) => pair.map((text) => inspect(text, options)).join(' => '));
    const { name } = this.constructor;
    if (entries.length === 0) return `${name} {}`;
    const line = entries.join(', ');
    return line.length > options.breakLength ? `${name} {\n  ${entries.join(',\n  ')} }` : `${name} { ${line} }`;
  }
}

module.exports = Object.defineProperty(URLSearchParams, 'link', { value: link });
