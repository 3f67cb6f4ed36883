'use strict';
// The listeners of an EventTarget, and its on… properties, each of which holds one place among them.

const { isBrowser, defineAccessor } = require('web/idl');

const lists = Symbol('listeners');

// A target may have methods under these keys.
const onListenersChanged = Symbol('onListenersChanged'); // (type, count)
const describeListener = Symbol('describeListener'); // (type) gives { target, click } for the trace

const NO_LISTENERS = Object.freeze([]);

// The lists are replaced and never changed, so a dispatch can keep one as its snapshot.
function listenersOf(target, type) {
  return target[lists]?.get(type) ?? NO_LISTENERS;
}

function setListeners(target, type, listeners) {
  if (target[lists] === undefined) Object.defineProperty(target, lists, { value: new Map() });
  target[lists].set(type, listeners);
  target[onListenersChanged]?.(type, listeners.length);
}

function typesOf(target) {
  return Array.from(target[lists]?.keys() ?? []).filter((type) => listenersOf(target, type).length > 0);
}

function findListener(target, type, callback, capture) {
  return listenersOf(target, type).find((each) => each.callback === callback && each.capture === capture);
}

// A listener is { type, callback } and any of capture, once, passive, isHandler, isUnstoppable and takesData.
function addListener(target, listener) {
  const { type } = listener;
  const description = target[describeListener]?.(type);
  if (description !== undefined) listener.traceId = binding.listen({ event: type, ...description }, listener);
  const listeners = listenersOf(target, type).concat(listener);
  setListeners(target, type, listeners);
  if (!isBrowser && listeners.length > 1)
    require('node/events-leak').checkTargetForLeak(target, type, listeners.length);
  return listener;
}

function removeListener(target, listener) {
  if (listener.isRemoved) return;
  listener.isRemoved = true;
  if (listener.traceId !== undefined) binding.unlisten(listener.traceId);
  const others = listenersOf(target, listener.type).filter((each) => each !== listener);
  setListeners(target, listener.type, others);
}

function handlerListener(target, type) {
  return listenersOf(target, type).find((each) => each.isHandler);
}

// An attribute's text is compiled on first use, so that is when its syntax error is reported.
function currentHandler(listener) {
  const compile = listener.compile;
  if (compile !== undefined) {
    listener.compile = undefined;
    listener.handler = compile();
  }
  return listener.handler;
}

// In a page, says whether the handler's result cancels the event.
function callHandler(listener, target, event) {
  const handler = currentHandler(listener);
  if (handler === null) return undefined;
  if (!isBrowser) return handler.call(target, event);
  if (target === globalThis && event.type === 'error' && event instanceof require('web/host-events').ErrorEvent) {
    return handler.call(target, event.message, event.filename, event.lineno, event.colno, event.error) === true;
  }
  return handler.call(target, event) === false;
}

// Takes a function, or null and a way to compile one. A new handler keeps the place of the one that it replaces.
function setHandler(target, type, handler, compile) {
  let listener = handlerListener(target, type);
  if (handler === null && compile === undefined) {
    if (listener !== undefined) removeListener(target, listener);
    return;
  }
  if (listener === undefined) {
    const callback = (event) => callHandler(listener, target, event);
    listener = addListener(target, { type, callback, capture: false, isHandler: true });
  }
  listener.handler = handler;
  listener.compile = compile;
}

// Gives `object` an on… property for each type. `ownerOf` names the target that holds the handler.
function defineHandlers(object, types, ownerOf = (self) => self) {
  for (const type of types) {
    defineAccessor(
      object,
      `on${type}`,
      function get() {
        const listener = handlerListener(ownerOf(this), type);
        return listener === undefined ? null : currentHandler(listener);
      },
      function set(value) {
        setHandler(ownerOf(this), type, typeof value === 'function' ? value : null);
      },
    );
  }
}

module.exports = {
  onListenersChanged,
  describeListener,
  listenersOf,
  typesOf,
  findListener,
  addListener,
  removeListener,
  setHandler,
  defineHandlers,
};
