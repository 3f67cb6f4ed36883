'use strict';
// location and history. The page is taken to be served from http://localhost/, and a trace never leaves it.

const { defineAccessor, unsupported } = require('web/idl');
const { fire } = require('web/dispatch');
const { HashChangeEvent, PopStateEvent } = require('web/host-events');
const { queueTask } = require('web/tasks');

const ORIGIN = 'http://localhost';

const pageName = binding.page().path.replaceAll('\\', '/').split('/').pop();
const entries = [{ href: `${ORIGIN}/${pageName}`, state: null }];
let position = 0;

function currentHref() {
  return entries[position].href;
}

function withoutFragment(href) {
  return href.split('#')[0];
}

function resolve(address) {
  if (address.startsWith('#')) return withoutFragment(currentHref()) + address;
  return URL.canParse(address, currentHref()) ? new URL(address, currentHref()).href : address;
}

function addEntry(href, state, replaces) {
  if (!replaces) entries.length = ++position;
  entries[position] = { href, state };
}

// popstate fires at once, and hashchange in a task of its own.
function announceMove(oldURL) {
  const { href: newURL, state } = entries[position];
  fire(globalThis, new PopStateEvent('popstate', { state }));
  if (newURL === oldURL || withoutFragment(newURL) !== withoutFragment(oldURL)) return;
  queueTask('dom', 'hashchange event', () => fire(globalThis, new HashChangeEvent('hashchange', { oldURL, newURL })));
}

function leavePage(cause) {
  const message = `${cause} would load another page here, and end this one's scripts. The trace stays on this page.`;
  binding.simulated(message, undefined);
  binding.write(2, `${message}\n`);
}

function navigate(address, replaces = false) {
  const oldURL = currentHref();
  const href = resolve(address);
  if (href.startsWith('javascript:')) {
    require('web/scripts').runText(decodeURIComponent(href.slice('javascript:'.length)));
  } else if (!href.includes('#') || withoutFragment(href) !== withoutFragment(oldURL)) {
    leavePage(`Going to ${href}`);
  } else {
    addEntry(href, null, replaces || href === oldURL);
    announceMove(oldURL);
  }
}

const location = {
  origin: ORIGIN,
  assign: (address) => navigate(`${address}`),
  replace: (address) => navigate(`${address}`, true),
  reload: () => leavePage('location.reload()'),
  toString: currentHref,
  get hash() {
    const fragment = currentHref().slice(withoutFragment(currentHref()).length);
    return fragment === '#' ? '' : fragment;
  },
  set hash(value) {
    const fragment = `${value}`.startsWith('#') ? `${value}` : `#${value}`;
    if (fragment !== location.hash) navigate(fragment);
  },
};

for (const part of ['href', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search']) {
  defineAccessor(
    location,
    part,
    () => new URL(currentHref())[part],
    (value) => navigate(part === 'href' ? `${value}` : Object.assign(new URL(currentHref()), { [part]: value }).href),
  );
}

function stateSetter(method, replaces) {
  return (state, title, address) => {
    const { data } = require('web/structured-clone').cloneMessage(`History.${method}`, state);
    addEntry(address === undefined || address === null ? currentHref() : resolve(`${address}`), data, replaces);
  };
}

function go(steps = 0) {
  if (steps === 0) throw unsupported('Reloading with history.go(0)');
  require('web/tasks').queueIO('history.go', 2, () => {
    if (entries[position + steps] === undefined) return;
    const oldURL = currentHref();
    position += steps;
    announceMove(oldURL);
  });
}

const history = {
  get length() {
    return entries.length;
  },
  get state() {
    return entries[position].state;
  },
  pushState: stateSetter('pushState', false),
  replaceState: stateSetter('replaceState', true),
  go,
  back: () => go(-1),
  forward: () => go(1),
};

module.exports = { location, history, resolve, navigate, leavePage };
