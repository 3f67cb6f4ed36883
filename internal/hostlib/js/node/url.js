'use strict';

const { codedError, invalidArgType } = require('node/errors');
const URLSearchParams = require('node/search-params');
const URL = require('node/url-class');
const { percentEncode } = require('node/url/percent');
const { validateString } = require('node/validate');

function fileURLToPath(given) {
  const url = typeof given === 'string' ? new URL(given) : given;
  if (!(url instanceof URL)) throw invalidArgType('path', ['string', 'URL'], given);
  if (url.protocol !== 'file:') throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  if (url.hostname !== '') {
    const message = `File URL host must be "localhost" or empty on ${process.platform}`;
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_HOST', message);
  }
  if (/%2f/i.test(url.pathname)) {
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
  }
  return decodeURIComponent(url.pathname);
}

function pathToFileURL(path) {
  validateString(path, 'path');
  const absolute = require('node/path').resolve(path);
  const slash = path.endsWith('/') && absolute !== '/' ? '/' : '';
  return new URL(`file://${percentEncode(absolute, /[\t\n\r #%?[\\\]^|~]+/g)}${slash}`);
}

function urlToHttpOptions(url) {
  const { protocol, hash, search, pathname, href } = url;
  const hostname = url.hostname.replace(/^\[(.*)\]$/, '$1');
  const options = { __proto__: null, protocol, hostname, hash, search, pathname, path: pathname + search, href };
  if (url.port !== '') options.port = Number(url.port);
  if (url.username || url.password) options.auth = decodeURIComponent(`${url.username}:${url.password}`);
  return options;
}

const domainToASCII = (domain) => URL.parse(`ws://${domain}`)?.hostname ?? '';

module.exports = {
  ...require('node/url/legacy'),
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode: (domain) => binding.domainToUnicode(domainToASCII(domain)),
  pathToFileURL,
  fileURLToPath,
  urlToHttpOptions,
  ...require('node/lacking').lacking('url', 'URLPattern fileURLToPathBuffer'),
};
