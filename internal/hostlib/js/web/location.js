'use strict';
// location and history. The page is taken to be served from http://localhost/, and a trace never leaves it.

const { defineAccessor, unsupported } = require('web/idl');
const { fire } = require('web/dispatch');
const { HashChangeEvent, PopStateEvent } = require('web/host-events');
const { queueTask } = require('web/tasks');

const ORIGIN = 'http://localhost';

const page = binding.page();
const pathname = page.served ?? `/${page.path.replaceAll('\\', '/').split('/').pop()}`;
const entries = [{ href: `${ORIGIN}${pathname}`, state: null }];
let position = 0;

function currentHref() {
  return entries[position].href;
}

// The page's real address is not known, so neither is a text that holds it.
function assumed(text) {
  return binding.simulated('', text);
}

function withoutFragment(href) {
  return href.split('#')[0];
}

// The global URL is not used, because pages declare constants of that name.
function parse(address) {
  return require('node/url-class').parse(address, currentHref());
}

function resolve(address) {
  if (address.startsWith('#')) return withoutFragment(currentHref()) + address;
  return parse(address)?.href ?? address;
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
  const init = { oldURL: assumed(oldURL), newURL: assumed(newURL) };
  queueTask('dom', 'hashchange event', () => fire(globalThis, new HashChangeEvent('hashchange', init)));
}

function leavePage(cause) {
  const message = `${unsupported(`${cause}, which loads another page,`).message}. The trace stays on this page.`;
  binding.write(2, `${message}\n`);
}

function navigate(address, replaces = false) {
  const oldURL = currentHref();
  if (address.startsWith('javascript:')) {
    queueTask('dom', 'javascript: URL', () => require('web/scripts').runText(address.slice('javascript:'.length)));
    return;
  }
  const href = resolve(address);
  if (!href.includes('#') || withoutFragment(href) !== withoutFragment(oldURL)) {
    leavePage(`Going to ${href}`);
  } else {
    addEntry(href, null, replaces || href === oldURL);
    announceMove(oldURL);
  }
}

const location = {
  origin: assumed(ORIGIN),
  assign: (address) => navigate(`${address}`),
  replace: (address) => navigate(`${address}`, true),
  reload: () => leavePage('location.reload()'),
  toString: () => assumed(currentHref()),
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
    () => assumed(parse(currentHref())[part]),
    (value) => navigate(part === 'href' ? `${value}` : Object.assign(parse(currentHref()), { [part]: value }).href),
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

module.exports = { location, history, assumed, resolve, navigate, leavePage };
