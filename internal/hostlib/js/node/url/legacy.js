'use strict';

// url.parse, url.format and url.resolve, which predate the URL standard and accept relative URLs.

const { invalidArgType } = require('node/errors');
const querystring = require('node/querystring');
const URL = require('node/url-class');
const { percentDecode, percentEncode } = require('node/url/percent');
const { validateString } = require('node/validate');

const FIELDS = 'protocol slashes auth host port hostname hash search query pathname path href'.split(' ');
const SLASHED_PROTOCOLS = ['http:', 'https:', 'ftp:', 'gopher:', 'file:', 'ws:', 'wss:'];

function Url() {
  for (const field of FIELDS) this[field] = null;
}

// Reads the credentials, host and port at the start of `text`, and returns what follows them.
function takeAuthority(url, text) {
  const [authority] = /^[^/?#]*/.exec(text);
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = percentDecode(authority.slice(0, at));
  const [, hostname, port] = /^(.*?)(?::(\d*))?$/s.exec(authority.slice(at + 1).toLowerCase());
  url.port = port || null;
  url.host = port ? `${hostname}:${port}` : hostname;
  url.hostname = hostname.replace(/^\[(.*)\]$/, '$1');
  return text.slice(authority.length);
}

function parse(input, parseQuery, slashesDenoteHost) {
  if (input instanceof Url) return input;
  validateString(input, 'url');
  const url = new Url();
  let rest = input.trim().replace(/^[^?#]*/, (path) => path.replaceAll('\\', '/'));
  const isPlainPath = !slashesDenoteHost && /^\/[^#@\s]*$/.test(rest);
  url.protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(url.protocol?.length ?? 0);
  const isSlashed = SLASHED_PROTOCOLS.includes(url.protocol);
  if (rest.startsWith('//') && (url.protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
    url.slashes = true;
    rest = takeAuthority(url, rest.slice(2));
  } else if (url.protocol && !isSlashed && url.protocol !== 'javascript:') {
    rest = takeAuthority(url, rest);
  }
  if (!isPlainPath) rest = percentEncode(rest, /[\t\n\r "'<>\\^`{|}]+/g);
  const [, pathname, search, hash] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest);
  url.hash = hash ?? null;
  url.search = search ?? null;
  url.query = parseQuery ? querystring.parse(search?.slice(1)) : (search?.slice(1) ?? null);
  url.pathname = pathname || (isSlashed && url.hostname ? '/' : null);
  url.path = (url.pathname ?? '') + (url.search ?? '') || null;
  url.href = formatParts(url);
  return url;
}

function withPrefix(prefix, text) {
  return text && !text.startsWith(prefix) ? prefix + text : text || '';
}

function formatParts(url) {
  const protocol = url.protocol && !url.protocol.endsWith(':') ? `${url.protocol}:` : url.protocol || '';
  const hostname = url.hostname?.includes(':') ? `[${url.hostname}]` : url.hostname;
  const host = url.host || (hostname ? hostname + (url.port ? `:${url.port}` : '') : '');
  const auth = url.auth && host ? `${querystring.escape(url.auth).replaceAll('%3A', ':')}@` : '';
  const hasSlashes = url.slashes || protocol === 'file:' || (host && SLASHED_PROTOCOLS.includes(protocol));
  const pathname = percentEncode(url.pathname || '', /[?#]/g);
  const search = withPrefix('?', url.search || querystring.stringify(url.query)).replaceAll('#', '%23');
  const location = hasSlashes ? `//${auth}${host}${withPrefix('/', pathname)}` : auth + host + pathname;
  return protocol + location + search + withPrefix('#', url.hash);
}

function format(url, options) {
  if (typeof url === 'string') return parse(url).href;
  if (typeof url !== 'object' || url === null) throw invalidArgType('urlObject', ['Object', 'string'], url);
  if (!(url instanceof URL)) return formatParts(url);
  const copy = new URL(url);
  if (options?.auth === false) Object.assign(copy, { username: '', password: '' });
  if (options?.search === false) copy.search = '';
  if (options?.fragment === false) copy.hash = '';
  return options?.unicode ? copy.href.replace(copy.hostname, binding.domainToUnicode(copy.hostname)) : copy.href;
}

function resolve(from, to) {
  const placeholder = 'relative://placeholder';
  const { href } = new URL(to, new URL(from, placeholder));
  if (!href.startsWith(placeholder)) return href;
  return href.slice(placeholder.length + (from.startsWith('/') || to.startsWith('/') ? 0 : 1));
}

Object.assign(Url.prototype, {
  parse(...args) {
    return Object.assign(this, parse(...args));
  },
  format() {
    return formatParts(this);
  },
  resolve(to) {
    return resolve(this.format(), to);
  },
});

module.exports = { Url, parse, format, resolve };
