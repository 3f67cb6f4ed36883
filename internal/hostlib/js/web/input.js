'use strict';
// A real click: the pointer arrives, presses, which moves the focus, and lets go.

const { slots } = require('web/idl');
const { fire } = require('web/dispatch');
const { listenersOf } = require('web/listeners');
const { document } = require('web/dom/document');
const { user, isDisabled, isRendered, isFocusable, moveFocus } = require('web/dom/interaction');
const { MouseEvent, PointerEvent } = require('web/ui-events');
const tree = require('web/dom/tree');

const MOUSE = { pointerId: 1, pointerType: 'mouse', isPrimary: true };
const BUBBLING = { bubbles: true, cancelable: true, composed: true };

function isHeard(record, type) {
  const hasListeners = (target) => listenersOf(target, type).length > 0;
  return hasListeners(globalThis) || tree.findUpward(record, (each) => hasListeners(each.node)) !== null;
}

// Returns false if a listener cancelled the event. One that nothing listens for is not made.
function send(record, type, init) {
  if (type !== 'click' && !isHeard(record, type)) return true;
  const Class = type.startsWith('mouse') ? MouseEvent : PointerEvent;
  return fire(record.node, new Class(type, { ...MOUSE, view: globalThis, ...init }));
}

// The ancestors of `record`, itself first, that do not also hold `other`.
function ancestorsApartFrom(record, other) {
  const ancestors = [];
  for (let each = record; each !== null && !tree.contains(each, other); each = each.parent) ancestors.push(each);
  return ancestors;
}

function movePointer(to) {
  const from = user.hovered !== null && tree.isConnected(user.hovered) ? user.hovered : null;
  user.hovered = to;
  for (const device of from === to ? [] : ['pointer', 'mouse']) {
    const leaving = { relatedTarget: to.node };
    const entering = { relatedTarget: tree.nodeOf(from) };
    if (from !== null) send(from, `${device}out`, { ...BUBBLING, ...leaving });
    for (const left of ancestorsApartFrom(from, to)) send(left, `${device}leave`, leaving);
    send(to, `${device}over`, { ...BUBBLING, ...entering });
    for (const entered of ancestorsApartFrom(to, from).reverse()) send(entered, `${device}enter`, entering);
  }
  send(to, 'pointermove', BUBBLING);
  send(to, 'mousemove', BUBBLING);
}

function pressAndRelease(record) {
  const isEnabled = () => tree.findUpward(record, (each) => each.name !== 'fieldset' && isDisabled(each)) === null;
  // Cancelling pointerdown silences the mouse's own events, but not the click. Cancelling either press keeps the focus.
  const hasMouseEvents = send(record, 'pointerdown', { ...BUBBLING, buttons: 1 });
  const movesFocus =
    hasMouseEvents && (!isEnabled() || send(record, 'mousedown', { ...BUBBLING, buttons: 1, detail: 1 }));
  if (movesFocus) moveFocus(tree.findUpward(record, isFocusable));
  if (!tree.isConnected(record) || !isRendered(record)) return;
  send(record, 'pointerup', BUBBLING);
  if (hasMouseEvents && isEnabled()) send(record, 'mouseup', { ...BUBBLING, detail: 1 });
  if (isEnabled() && tree.isConnected(record)) send(record, 'click', { ...BUBBLING, detail: 1 });
}

function miss(action, selector, reason) {
  const message = `${action} ${selector} reaches nothing: ${reason}`;
  binding.note(message);
  binding.write(2, `${message}\n`);
  return null;
}

// Gives the record of the element that a user can reach, or null, having said why.
function elementFor(action, selector) {
  let element;
  try {
    element = document.querySelector(selector);
  } catch {
    return miss(action, selector, 'that is not a selector that a trace can match.');
  }
  if (element === null) return miss(action, selector, 'no element matches it at that moment.');
  return isRendered(element[slots]) ? element[slots] : miss(action, selector, 'the element is hidden at that moment.');
}

function click(selector) {
  const record = elementFor('The click on', selector);
  if (record === null) return;
  movePointer(record);
  pressAndRelease(record);
}

module.exports = { click, elementFor, miss };
