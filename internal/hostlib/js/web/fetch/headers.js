'use strict';

const { slots, worded, describeClass } = require('web/idl');
const { makePairIterable, valuesNamed, without, withOnly } = require('web/fetch/entry-list');

const NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~";

function checkedName(method, given) {
  const name = `${given}`.toLowerCase();
  if (name !== '' && Array.from(name).every((char) => NAME_CHARACTERS.includes(char))) return name;
  const place = `Headers.${method}`;
  throw new TypeError(worded(place, 'Invalid name', `${place}: "${given}" is an invalid header name.`));
}

function checkedValue(method, given) {
  const value = `${given}`.trim();
  if (!value.includes('\n') && !value.includes('\r')) return value;
  const place = `Headers.${method}`;
  throw new TypeError(worded(place, 'Invalid value', `${place}: "${value}" is an invalid header value.`));
}

function change(headers, method, pairs) {
  if (headers[slots].isImmutable)
    throw new TypeError(worded(`Headers.${method}`, 'Headers are immutable', 'immutable'));
  headers[slots].pairs = pairs;
}

class Headers {
  constructor(init = {}) {
    this[slots] = { pairs: [], isImmutable: false };
    for (const [name, value] of Symbol.iterator in init ? init : Object.entries(init)) this.append(name, value);
  }

  append(name, value) {
    change(this, 'append', [...this[slots].pairs, [checkedName('append', name), checkedValue('append', value)]]);
  }

  set(name, value) {
    change(this, 'set', withOnly(this[slots].pairs, checkedName('set', name), checkedValue('set', value)));
  }

  delete(name) {
    change(this, 'delete', without(this[slots].pairs, checkedName('delete', name)));
  }

  get(name) {
    const values = valuesNamed(this[slots].pairs, checkedName('get', name));
    return values.length === 0 ? null : values.join(', ');
  }

  has(name) {
    return valuesNamed(this[slots].pairs, checkedName('has', name)).length > 0;
  }

  getSetCookie() {
    return valuesNamed(this[slots].pairs, 'set-cookie');
  }
}

function namesOf(headers) {
  return Array.from(new Set(headers[slots].pairs.map((pair) => pair[0])));
}

// Sorted, with the values of one name joined, except cookies.
function combinedPairs(headers) {
  const valuesOf = (name) => (name === 'set-cookie' ? headers.getSetCookie() : [headers.get(name)]);
  return namesOf(headers)
    .sort()
    .flatMap((name) => valuesOf(name).map((value) => [name, value]));
}

makePairIterable(Headers, combinedPairs);
describeClass(Headers, (headers) => namesOf(headers).map((name) => [name, headers.get(name)]));

module.exports = { Headers };
