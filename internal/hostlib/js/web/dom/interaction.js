'use strict';
// What can be clicked or focused, where the focus is, and clicks that a script makes.

const { dispatch, fire, firePlain } = require('web/dispatch');
const { attributeOf } = require('web/dom/attributes');
const tree = require('web/dom/tree');

const CONTROLS = ['button', 'input', 'select', 'textarea'];
const NEVER_SHOWN = ['head', 'script', 'style', 'template', 'title', 'noscript'];

// The records of the elements that have the focus and the pointer, or null.
const user = { focused: null, hovered: null };

function isDisabled(record) {
  if (record.node.disabled === undefined) return false;
  const disables = (each) => (each === record || each.name === 'fieldset') && each.attributes?.has('disabled');
  return tree.findUpward(record, disables) !== null;
}

function isHiddenByStyle(style) {
  return style.getPropertyValue('display') === 'none' || style.getPropertyValue('visibility') === 'hidden';
}

// Judges by the markup and inline styles alone.
function isRendered(record) {
  const hides = (each) =>
    tree.isElement(each) &&
    (NEVER_SHOWN.includes(each.name) ||
      each.attributes.has('hidden') ||
      (each.name === 'dialog' && !each.attributes.has('open')) ||
      (each.name === 'input' && attributeOf(each, 'type') === 'hidden') ||
      (each.attributes.has('style') && isHiddenByStyle(each.node.style)));
  return tree.findUpward(record, hides) === null;
}

function isFocusable(record) {
  if (!tree.isElement(record)) return false;
  const { name, attributes } = record;
  const byKind = CONTROLS.includes(name) || name === 'summary' || (name === 'a' && attributes.has('href'));
  const byAttribute = attributes.has('tabindex') || attributes.has('contenteditable');
  return (byKind || byAttribute) && !isDisabled(record) && isRendered(record);
}

function fireFocusEvent(record, type, bubbles, related) {
  const { FocusEvent } = require('web/ui-events');
  fire(
    record.node,
    new FocusEvent(type, { bubbles, composed: true, view: globalThis, relatedTarget: tree.nodeOf(related) }),
  );
}

// A field that the user has changed says so when it loses the focus, or at Enter.
function commitEdit(record) {
  const before = record.valueBeforeEdit;
  if (before === undefined) return;
  record.valueBeforeEdit = undefined;
  if (before !== record.value) firePlain(record.node, 'change', { bubbles: true });
}

// A listener may move the focus elsewhere, and then this move is given up.
function moveFocus(record) {
  const previous = user.focused;
  if (previous === record) return;
  user.focused = null;
  if (previous !== null) {
    commitEdit(previous);
    fireFocusEvent(previous, 'blur', false, record);
    fireFocusEvent(previous, 'focusout', true, user.focused === null ? record : null);
  }
  if (record === null || user.focused !== null) return;
  user.focused = record;
  fireFocusEvent(record, 'focus', false, previous);
  if (user.focused === record) fireFocusEvent(record, 'focusin', true, previous);
}

// Chromium takes the focus from an element, with the usual events, just before removing it.
tree.changes.beforeRemoval = (record) => {
  if (tree.contains(record, user.focused)) moveFocus(null);
};

// `cause` is the click on a label that is being passed on to its control.
function clickByScript(record, cause) {
  if (record.isBeingClicked || isDisabled(record)) return;
  const { PointerEvent } = require('web/ui-events');
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: globalThis,
    detail: cause?.detail,
    pointerId: -1,
  };
  record.isBeingClicked = true;
  (cause?.isTrusted ? fire : dispatch)(record.node, new PointerEvent('click', init));
  record.isBeingClicked = false;
}

module.exports = { user, isDisabled, isRendered, isFocusable, moveFocus, commitEdit, clickByScript };
