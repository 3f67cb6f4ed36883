'use strict';

const { slots, isBrowser, worded, requireArguments, exposeSlots, describeClass } = require('web/idl');
const { AbortSignal } = require('web/abort');
const { Headers } = require('web/fetch/headers');
const { setBody, addBodyMembers } = require('web/fetch/body');
const URL = require('node/url-class');

const UPPER_CASE_METHODS = ['DELETE', 'GET', 'HEAD', 'OPTIONS', 'POST', 'PUT'];

const SETTINGS = {
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  integrity: '',
  keepalive: false,
};
const FIELDS = ['method', 'url', 'headers', ...Object.keys(SETTINGS), 'signal'];

function normalMethod(method) {
  return UPPER_CASE_METHODS.includes(`${method}`.toUpperCase()) ? `${method}`.toUpperCase() : `${method}`;
}

function absoluteURL(address) {
  try {
    return new URL(address, isBrowser ? require('web/location').location.href : undefined).href;
  } catch (cause) {
    throw new TypeError(worded('Request', `Failed to parse URL from ${address}`), { cause });
  }
}

class Request {
  constructor(input, init = undefined) {
    requireArguments('Request', arguments.length, 'input');
    const base = input instanceof Request ? input[slots] : { ...SETTINGS, url: absoluteURL(`${input}`), content: null };
    const signal = init?.signal ?? base.signal;
    const state = {
      ...base,
      method: normalMethod(init?.method ?? base.method ?? 'GET'),
      headers: new Headers(init?.headers ?? base.headers),
      signal: AbortSignal.any(signal === undefined ? [] : [signal]),
      bodyUsed: false,
    };
    for (const name of Object.keys(SETTINGS)) state[name] = init?.[name] ?? state[name];
    setBody(state, init?.body);
    if (state.content !== null && (state.method === 'GET' || state.method === 'HEAD')) {
      throw new TypeError(worded('Request', 'Request with GET/HEAD method cannot have body.'));
    }
    this[slots] = state;
  }

  clone() {
    if (this.bodyUsed) throw new TypeError(worded('Request.clone', 'Request body is already used', 'unusable'));
    return new Request(this);
  }
}

addBodyMembers(Request);
exposeSlots(Request, FIELDS);
describeClass(Request, FIELDS);

module.exports = { Request, normalMethod, absoluteURL };
