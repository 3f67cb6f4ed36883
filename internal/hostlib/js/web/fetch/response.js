'use strict';

const { slots, worded, exposeSlots, describeClass } = require('web/idl');
const { Headers } = require('web/fetch/headers');
const { setBody, addBodyMembers } = require('web/fetch/body');

const FIELDS = ['status', 'statusText', 'headers', 'redirected', 'type', 'url'];
const BODILESS_STATUSES = [204, 205, 304];

class Response {
  constructor(body = null, init = undefined) {
    const status = Number(init?.status ?? 200);
    if (!(status >= 200 && status <= 599)) {
      const reason = `The status provided (${status}) is outside the range [200, 599].`;
      throw new RangeError(worded('Response', reason, 'init["status"] must be in the range of 200 to 599, inclusive.'));
    }
    if (body !== null && BODILESS_STATUSES.includes(status)) {
      const nodeReason = `Response constructor: Invalid response status code ${status}`;
      throw new TypeError(worded('Response', 'Response with null body status cannot have body', nodeReason));
    }
    this[slots] = {
      status,
      statusText: `${init?.statusText ?? ''}`,
      headers: new Headers(init?.headers),
      redirected: false,
      type: 'default',
      url: '',
      content: null,
      bodyUsed: false,
    };
    setBody(this[slots], body);
  }

  get ok() {
    return this.status >= 200 && this.status <= 299;
  }

  clone() {
    if (this.bodyUsed) {
      const nodeReason = 'Response.clone: Body has already been consumed.';
      throw new TypeError(worded('Response.clone', 'Response body is already used', nodeReason));
    }
    return responseWith({ ...this[slots], headers: new Headers(this.headers) });
  }

  static json(data, init = undefined) {
    const headers = new Headers(init?.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(JSON.stringify(data), { ...init, headers });
  }

  static error() {
    return responseWith({ status: 0, type: 'error' });
  }

  static redirect(address, status = 302) {
    return new Response(null, {
      status,
      headers: { location: require('web/fetch/request').absoluteURL(`${address}`) },
    });
  }
}

function responseWith(state) {
  const response = new Response();
  Object.assign(response[slots], state);
  return response;
}

addBodyMembers(Response);
exposeSlots(Response, FIELDS);
describeClass(Response, ['status', 'statusText', 'headers', 'bodyUsed', 'ok', 'redirected', 'type', 'url']);

module.exports = { Response, responseWith };
