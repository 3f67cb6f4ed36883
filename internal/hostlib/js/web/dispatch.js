'use strict';
// Dispatching an event: along the tree in a page, and at one target in Node.

const { slots, isBrowser } = require('web/idl');
const { listenersOf, removeListener } = require('web/listeners');

const NONE = 0;
const CAPTURING_PHASE = 1;
const AT_TARGET = 2;
const BUBBLING_PHASE = 3;

// A target may have methods under these keys.
const parentForEvent = Symbol('parentForEvent'); // (event) gives the next target up, or null
const beginActivation = Symbol('beginActivation'); // (event) gives { finish, cancel } if a click does something here

function callListener(target, listener, event) {
  const { callback } = listener;
  const argument = listener.takesData ? event.data : event;
  if (typeof callback === 'function') return callback.call(target, argument);
  return callback.handleEvent?.(argument);
}

// Gets a listener's turn ready, and says whether it has one.
function beginTurn(target, listener, state) {
  if (listener.isRemoved || (state.isStoppedAtOnce && !listener.isUnstoppable)) return false;
  if (listener.once) removeListener(target, listener);
  state.isPassive = listener.passive === true;
  return true;
}

// Calls the listeners whose `capture` is `isCapturing`, or with undefined all of them.
function visit(target, event, phase, isCapturing) {
  const state = event[slots];
  const listeners = listenersOf(target, state.type);
  if (state.isStopped || listeners.length === 0) return;
  state.currentTarget = target;
  state.eventPhase = phase;
  for (const listener of listeners) {
    const isInPhase = isCapturing === undefined || listener.capture === isCapturing;
    if (!isInPhase || !beginTurn(target, listener, state)) continue;
    const outerEvent = exports.currentEvent;
    exports.currentEvent = event;
    const result = require('web/callbacks').runCallback(() => callListener(target, listener, event));
    // So `return false` takes effect only after the handler's microtasks.
    if (listener.isHandler && result) event.preventDefault();
    exports.currentEvent = outerEvent;
  }
}

function leave(state) {
  state.eventPhase = NONE;
  state.currentTarget = null;
  state.path = [];
  state.isPassive = false;
}

function activationOf(event, path) {
  if (event[slots].type !== 'click') return undefined;
  for (const target of event[slots].bubbles ? path : path.slice(0, 1)) {
    const activation = target[beginActivation]?.(event);
    if (activation !== undefined) return activation;
  }
  return undefined;
}

function dispatchInPage(target, event) {
  const state = event[slots];
  const path = [];
  for (let each = target; each !== null; each = each[parentForEvent]?.(event) ?? null) path.push(each);
  state.path = path;
  const activation = activationOf(event, path);

  for (let index = path.length - 1; index > 0; index--) visit(path[index], event, CAPTURING_PHASE, true);
  // Only at a node does Chromium call the capturing listeners first.
  for (const isCapturing of parentForEvent in target ? [true, false] : [undefined])
    visit(target, event, AT_TARGET, isCapturing);
  for (let index = 1; state.bubbles && index < path.length; index++) visit(path[index], event, BUBBLING_PHASE, false);

  leave(state);
  state.isStopped = false;
  state.isStoppedAtOnce = false;
  if (state.defaultPrevented) activation?.cancel?.();
  else activation?.finish();
}

function throwOnNextTick(error) {
  process.nextTick(() => {
    throw error;
  });
}

function dispatchInNode(target, event) {
  const state = event[slots];
  state.path = [target];
  state.currentTarget = target;
  state.eventPhase = AT_TARGET;
  const queue = listenersOf(target, state.type).slice();
  for (let index = 0; index < queue.length; index++) {
    const listener = queue[index];
    // Node looks one listener ahead, so it reaches a newcomer unless the last listener added it.
    if (index > 0 && index === queue.length - 1) {
      queue.push(...listenersOf(target, state.type).filter((each) => !queue.includes(each)));
    }
    if (!beginTurn(target, listener, state)) continue;
    try {
      const result = callListener(target, listener, event);
      // In Node 24 only the first listener sees currentTarget and eventPhase.
      leave(state);
      if (typeof result?.then === 'function') result.then(undefined, throwOnNextTick);
    } catch (error) {
      throwOnNextTick(error);
    }
  }
  leave(state);
}

// Returns false if a listener cancelled the event. `shownTarget` is for the window's load, which names the document.
function dispatch(target, event, shownTarget = target) {
  event[slots].target = shownTarget;
  if (isBrowser) dispatchInPage(target, event);
  else dispatchInNode(target, event);
  return !event[slots].defaultPrevented;
}

// Dispatches an event that comes from the host.
function fire(target, event, shownTarget) {
  event[slots].isTrusted = true;
  return dispatch(target, event, shownTarget);
}

function firePlain(target, type, init) {
  const { Event } = require('web/event');
  return fire(target, new Event(type, init));
}

Object.assign(exports, { currentEvent: undefined, parentForEvent, beginActivation, dispatch, fire, firePlain });
