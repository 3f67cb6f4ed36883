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
  Object.defineProperty(elementsById, id, {
    configurable: true,
    get: () => require('web/dom/document').document.getElementById(id) ?? undefined,
    set(value) {
      Object.defineProperty(globalThis, id, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

// A script may declare a variable of the same name, as in `var location`, so each gives way to an assignment.
function defineReplaceable(name, get) {
  idl.defineAccessor(globalThis, name, get, (value) => {
    Object.defineProperty(globalThis, name, { value, writable: true });
  });
}

const SCREEN = { innerWidth: 1280, innerHeight: 720, devicePixelRatio: 1, scrollX: 0, scrollY: 0 };

const LACKING = [
  'BroadcastChannel CSS DOMParser EventSource FileReader IntersectionObserver Notification ResizeObserver',
  'SharedWorker WebSocket Worker caches customElements indexedDB navigation scheduler screen',
  'getSelection() matchMedia() open() print()',
].flatMap((line) => line.split(' '));

function setUp() {
  Object.setPrototypeOf(Window.prototype, elementsById);
  Object.setPrototypeOf(globalThis, Window.prototype);
  delete globalThis[Symbol.toStringTag];
  for (const name of ['window', 'self', 'top', 'parent', 'frames']) globalThis[name] = globalThis;
  globalThis.name = '';
  handlers.addCommonHandlers(globalThis);
  handlers.addWindowHandlers(globalThis);

  defineReplaceable('event', () => require('web/dispatch').currentEvent);
  defineReplaceable('origin', () => require('web/location').location.origin);
  for (const [name, value] of Object.entries(SCREEN)) {
    defineReplaceable(name, () => binding.simulated(`${name} is taken to be ${value}.`, value));
  }
  require('web/dom/layout').addScrolling(globalThis, []);
  idl.defineAccessor(
    globalThis,
    'location',
    () => require('web/location').location,
    (address) => require('web/location').navigate(`${address}`),
  );
  idl.defineLacking(globalThis, 'window', LACKING.filter((name) => !(name in globalThis)));
}

idl.describeClass(Window);

module.exports = { Window, setUp, exposeElementId };
