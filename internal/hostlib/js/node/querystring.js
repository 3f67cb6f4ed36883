'use strict';

const { percentDecode, percentEncode } = require('node/url/percent');

const DEFAULT_MAX_KEYS = 1000;

function textOf(value) {
  return ['string', 'boolean', 'bigint'].includes(typeof value) || Number.isFinite(value) ? `${value}` : '';
}

function stringify(object, separator, equals, options) {
  if (object === null || typeof object !== 'object') return '';
  const encodePart = options?.encodeURIComponent ?? querystring.escape;
  const pairsOf = (key) =>
    [object[key]].flat().map((value) => encodePart(key) + (equals || '=') + encodePart(textOf(value)));
  return Object.keys(object)
    .flatMap(pairsOf)
    .join(separator || '&');
}

function parse(query, separator, equals, options) {
  const result = Object.create(null);
  if (typeof query !== 'string') return result;
  const decodePart = (text) => (options?.decodeURIComponent ?? querystring.unescape)(text.replaceAll('+', '%20'));
  const limit = options?.maxKeys ?? DEFAULT_MAX_KEYS;
  for (const pair of query.split(separator || '&', limit > 0 && limit < Infinity ? limit : undefined)) {
    if (pair === '') continue;
    const [name, ...rest] = pair.split(equals || '=');
    const [key, value] = [decodePart(name), decodePart(rest.join(equals || '='))];
    if (Array.isArray(result[key])) result[key].push(value);
    else result[key] = key in result ? [result[key], value] : value;
  }
  return result;
}

const querystring = {
  escape: (text) => percentEncode(`${text}`, /[^\w!'()*.~-]+/g),
  unescape: (text) => percentDecode(`${text}`),
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

module.exports = querystring;
