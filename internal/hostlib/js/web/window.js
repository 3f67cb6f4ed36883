'use strict';
// Makes the global object a window.

const idl = require('web/idl');
const { EventTarget } = require('web/event-target');
const { describeListener } = require('web/listeners');
const handlers = require('web/dom/handlers');

class Window extends EventTarget {
  constructor(key) {
    idl.requireHostKey('Window', key);
    super();
  }

  [describeListener](type) {
    return require('web/waiting').describePageListener('window', type);
  }
}

// An element with an id is also a global, unless anything else has that name.
const elementsById = Object.create(EventTarget.prototype);

function exposeElementId(id) {
  if (id === '' || id in globalThis) return;
  idl.defineReplaceable(elementsById, id, () => require('web/dom/document').document.getElementById(id) ?? undefined);
}

const SCREEN = { innerWidth: 1280, innerHeight: 720, devicePixelRatio: 1, scrollX: 0, scrollY: 0 };

const LACKING = [
  'Blob() BroadcastChannel() DOMParser() EventSource() File() FileReader() IntersectionObserver() Notification()',
  'ReadableStream() ResizeObserver() SharedWorker() TransformStream() WebSocket() Worker() WritableStream()',
  'CSS caches customElements indexedDB navigation screen',
  'blur() close() focus() getSelection() matchMedia() open() print() stop()',
].flatMap((line) => line.split(' '));

// Even `var name = 1` stores a string.
function defineText(name) {
  let text = '';
  const store = (value) => {
    text = `${value}`;
  };
  idl.defineAccessor(globalThis, name, () => text, store);
}

function setUp() {
  Object.setPrototypeOf(Window.prototype, elementsById);
  Object.setPrototypeOf(globalThis, Window.prototype);
  delete globalThis[Symbol.toStringTag];
  for (const name of ['window', 'self', 'parent', 'frames']) globalThis[name] = globalThis;
  idl.defineAccessor(globalThis, 'top', () => globalThis);
  idl.defineAccessor(globalThis, 'closed', () => false);
  defineText('name');
  defineText('status');
  handlers.addCommonHandlers(globalThis);
  handlers.addWindowHandlers(globalThis);

  idl.defineReplaceable(globalThis, 'event', () => require('web/dispatch').currentEvent);
  idl.defineReplaceable(globalThis, 'origin', () => require('web/location').location.origin);
  for (const [name, value] of Object.entries(SCREEN)) {
    idl.defineReplaceable(globalThis, name, () => binding.simulated(`${name} is taken to be ${value}.`, value));
  }
  require('web/dom/layout').addScrolling(globalThis, []);
  idl.defineAccessor(
    globalThis,
    'location',
    () => require('web/location').location,
    (address) => require('web/location').navigate(`${address}`),
  );
  idl.defineLacking(globalThis, 'window', LACKING);
}

idl.describeClass(Window);

module.exports = { Window, setUp, exposeElementId };
