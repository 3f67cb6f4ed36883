'use strict';
// A real keystroke in a field. The caret is at the end of the text, and the first key of a --type replaces all of it.

const { slots } = require('web/idl');
const { fire } = require('web/dispatch');
const { user, isDisabled, moveFocus, commitEdit, clickByScript } = require('web/dom/interaction');
const { KeyboardEvent, InputEvent } = require('web/ui-events');
const { elementFor, miss } = require('web/input');

const TEXT_TYPES = ['text', 'search', 'email', 'url', 'tel', 'password', 'number', 'textarea'];
const NAMED_KEYS = { __proto__: null, Enter: 13, Backspace: 8, Escape: 27, ' ': 32 };
const BUBBLING = { bubbles: true, cancelable: true, composed: true };

function describeKey(key) {
  const upper = key.toUpperCase();
  if (key in NAMED_KEYS) return { key, code: key === ' ' ? 'Space' : key, keyCode: NAMED_KEYS[key] };
  if (key.length === 1 && upper >= 'A' && upper <= 'Z') return { key, code: `Key${upper}`, keyCode: upper.charCodeAt(0) };
  if (key.length === 1 && key >= '0' && key <= '9') return { key, code: `Digit${key}`, keyCode: key.charCodeAt(0) };
  return { key };
}

function sendKey(record, type, init) {
  return fire(record.node, new KeyboardEvent(type, { ...BUBBLING, view: globalThis, ...init }));
}

function announce(record, inputType, data) {
  return fire(record.node, new InputEvent('beforeinput', { ...BUBBLING, inputType, data }));
}

// The value changes behind the back of any setter on the element, which is how React knows that the user did it.
function edit(record, inputType, data, change) {
  if (record.node.readOnly || !announce(record, inputType, data)) return;
  const before = record.value ?? record.node.defaultValue;
  const after = change(before);
  const { maxLength } = record.node;
  if (maxLength >= 0 && after.length > maxLength && after.length > before.length) return;
  if (after === '' && before === '') return;
  record.valueBeforeEdit ??= before;
  record.value = after;
  record.selection = undefined;
  fire(record.node, new InputEvent('input', { bubbles: true, composed: true, inputType, data }));
}

// Enter clicks the form's first submit button. A form without one is submitted if this is its only text field.
function submitImplicitly(record, cause) {
  commitEdit(record);
  const { form } = record.node;
  const controls = form === null ? [] : Array.from(form.elements);
  const button = controls.find((control) => control.type === 'submit');
  const fields = controls.filter((control) => control.type !== 'textarea' && TEXT_TYPES.includes(control.type));
  if (button !== undefined) clickByScript(button[slots], cause);
  else if (fields.length === 1) form.requestSubmit();
}

function act(record, key, replaces) {
  const kept = (value) => (replaces ? '' : value);
  if (key === 'Backspace') {
    edit(record, 'deleteContentBackward', null, (value) => Array.from(kept(value)).slice(0, -1).join(''));
    return;
  }
  const charCode = key === 'Enter' ? NAMED_KEYS.Enter : key.codePointAt(0);
  if (key === 'Escape' || !sendKey(record, 'keypress', { ...describeKey(key), keyCode: charCode, charCode })) return;
  if (key !== 'Enter') edit(record, 'insertText', key, (value) => kept(value) + key);
  else if (record.name === 'textarea') edit(record, 'insertLineBreak', null, (value) => `${value}\n`);
  else if (announce(record, 'insertLineBreak', null)) submitImplicitly(record, { isTrusted: true, detail: 0 });
}

function press({ selector, key, replaces }) {
  const record = elementFor('Typing into', selector);
  if (record === null) return;
  if ((record.name !== 'input' && record.name !== 'textarea') || !TEXT_TYPES.includes(record.node.type)) {
    miss('Typing into', selector, 'the element is not a text field.');
  } else if (isDisabled(record)) {
    miss('Typing into', selector, 'the field is disabled at that moment.');
  } else {
    moveFocus(record);
    if (sendKey(record, 'keydown', describeKey(key))) act(record, key, replaces);
    if (user.focused !== null) sendKey(user.focused, 'keyup', describeKey(key));
  }
}

module.exports = { press };
