'use strict';
// Buttons, fields and labels, and what a click on each does.

const { slots, describeClass } = require('web/idl');
const { beginActivation, firePlain } = require('web/dispatch');
const { HTMLElement } = require('web/dom/html-element');
const { attributeOf, reflectStrings, reflectFlags, reflectNumbers } = require('web/dom/attributes');
const tree = require('web/dom/tree');

const LABELABLE = ['button', 'input', 'select', 'textarea', 'output', 'progress', 'meter'];
const INTERACTIVE = ['a', 'button', 'input', 'select', 'textarea', 'details'];

const interaction = () => require('web/dom/interaction');

function elementWithId(record, id) {
  return tree.findElement(tree.rootOf(record), (each) => attributeOf(each, 'id') === id);
}

function formOf(record) {
  const id = attributeOf(record, 'form');
  return tree.nodeOf(id === null ? tree.findUpward(record, (each) => each.name === 'form') : elementWithId(record, id));
}

// What the controls of a form have in common.
class FormControl extends HTMLElement {
  [tree.onConnected]() {
    super[tree.onConnected]();
    if (this.form !== null) require('web/dom/form').exposeControl(this);
  }

  get form() {
    return formOf(this[slots]);
  }

  get labels() {
    const labels = tree.filterElements(
      tree.rootOf(this[slots]),
      (each) => each.name === 'label' && each.node.control === this,
    );
    return require('web/dom/collections').fixedList(labels);
  }

  get validity() {
    return require('web/dom/validity').validityOf(this[slots]);
  }

  setCustomValidity(message) {
    this[slots].customError = `${message}`;
  }

  checkValidity() {
    if (interaction().isDisabled(this[slots]) || this.validity.valid) return true;
    firePlain(this, 'invalid', { cancelable: true });
    return false;
  }

  reportValidity() {
    return this.checkValidity();
  }
}

function buttonActivation(button) {
  return {
    finish() {
      const { form, type } = button;
      if (form === null || interaction().isDisabled(button[slots])) return;
      if (type === 'submit' || type === 'image') form.requestSubmit(button);
      if (type === 'reset') form.reset();
    },
  };
}

class HTMLButtonElement extends FormControl {
  [beginActivation]() {
    return buttonActivation(this);
  }

  get type() {
    const stated = this.getAttribute('type')?.toLowerCase();
    return stated === 'button' || stated === 'reset' ? stated : 'submit';
  }

  set type(value) {
    this.setAttribute('type', value);
  }
}

const SELECTABLE_TYPES = ['text', 'search', 'url', 'tel', 'password', 'textarea'];

// A new value puts the caret at its end.
function selectionOf(field) {
  if (!SELECTABLE_TYPES.includes(field.type)) return null;
  const { value, selection } = field[slots];
  if (selection === undefined) return { start: value?.length ?? 0, end: value?.length ?? 0 };
  return { start: selection.start, end: Math.min(selection.end, field.value.length) };
}

// A control whose value follows its markup until a script sets one.
class TextControl extends FormControl {
  get value() {
    return this[slots].value ?? this.defaultValue;
  }

  set value(text) {
    const before = this[slots].value;
    this[slots].value = text === null ? '' : `${text}`;
    if (this[slots].selection !== undefined && this[slots].value !== before) this[slots].selection = undefined;
  }

  get selectionStart() {
    return selectionOf(this)?.start ?? null;
  }

  set selectionStart(start) {
    this.setSelectionRange(start, Math.max(start, this.selectionEnd));
  }

  get selectionEnd() {
    return selectionOf(this)?.end ?? null;
  }

  set selectionEnd(end) {
    this.setSelectionRange(this.selectionStart, end);
  }

  setSelectionRange(from, to) {
    const end = Math.min(to >>> 0, this.value.length);
    this[slots].selection = { start: Math.min(from >>> 0, end), end };
  }

  select() {
    this.focus();
    this[slots].selection = { start: 0, end: Infinity };
  }
}

function radioGroupOf(input) {
  const { name, form } = input;
  const isMember = ({ node }) => node instanceof HTMLInputElement && node.type === 'radio' && node.name === name;
  const members = name === '' ? [] : tree.filterElements(tree.rootOf(input[slots]), isMember).map(tree.nodeOf);
  return members.filter((member) => member.form === form);
}

// The box changes before the listeners run, and changes back if one of them cancels the click.
function checkActivation(input) {
  const wasChecked = input.checked;
  const previous = input.type === 'radio' ? radioGroupOf(input).find((member) => member.checked) : undefined;
  input.checked = input.type === 'radio' || !wasChecked;
  input.indeterminate = false;
  return {
    finish() {
      if (!input.isConnected || (input.type === 'radio' && (wasChecked || !input.checked))) return;
      firePlain(input, 'input', { bubbles: true, composed: true });
      firePlain(input, 'change', { bubbles: true });
    },
    cancel() {
      input.checked = wasChecked;
      if (previous !== undefined) previous.checked = true;
    },
  };
}

function isCheckable(input) {
  return input.type === 'checkbox' || input.type === 'radio';
}

class HTMLInputElement extends TextControl {
  [beginActivation](event) {
    if (!(event instanceof require('web/ui-events').MouseEvent)) return undefined;
    return isCheckable(this) ? checkActivation(this) : buttonActivation(this);
  }

  get type() {
    return this.getAttribute('type')?.toLowerCase() || 'text';
  }

  set type(value) {
    this.setAttribute('type', value);
  }

  get value() {
    return isCheckable(this) ? (this.getAttribute('value') ?? 'on') : super.value;
  }

  set value(text) {
    if (isCheckable(this)) this.setAttribute('value', text);
    else super.value = text;
  }

  get valueAsNumber() {
    return this.value === '' || (this.type !== 'number' && this.type !== 'range') ? NaN : Number(this.value);
  }

  get checked() {
    return this[slots].checked ?? this.defaultChecked;
  }

  set checked(value) {
    if (value && this.type === 'radio') {
      for (const member of radioGroupOf(this)) member[slots].checked = false;
    }
    this[slots].checked = Boolean(value);
  }

  get indeterminate() {
    return this[slots].indeterminate === true;
  }

  set indeterminate(value) {
    this[slots].indeterminate = Boolean(value);
  }
}

class HTMLTextAreaElement extends TextControl {
  get type() {
    return 'textarea';
  }

  get defaultValue() {
    return this.textContent;
  }

  set defaultValue(text) {
    this.textContent = text;
  }
}

class HTMLOutputElement extends FormControl {
  get value() {
    return this.textContent;
  }

  set value(text) {
    this.textContent = text;
  }
}

class HTMLLabelElement extends HTMLElement {
  [beginActivation](event) {
    const owner = tree.findUpward(
      event.target[slots],
      (each) => each === this[slots] || INTERACTIVE.includes(each.name),
    );
    const { control } = this;
    const record = this[slots];
    if (control === null || owner !== record || record.isForwarding) return undefined;
    return {
      finish() {
        record.isForwarding = true;
        control.focus();
        interaction().clickByScript(control[slots], event);
        record.isForwarding = false;
      },
    };
  }

  focus() {
    if (interaction().isFocusable(this[slots])) super.focus();
    else this.control?.focus();
  }

  get control() {
    if (this.hasAttribute('for')) return tree.nodeOf(elementWithId(this[slots], this.htmlFor));
    return tree.nodeOf(tree.findElement(this[slots], (each) => LABELABLE.includes(each.name)));
  }
}

reflectStrings(FormControl, ['name']);
reflectFlags(FormControl, ['disabled', 'required', 'formNoValidate']);
reflectStrings(HTMLButtonElement, ['value']);
reflectStrings(TextControl, ['placeholder']);
reflectFlags(TextControl, ['readOnly']);
reflectNumbers(TextControl, { minLength: -1, maxLength: -1 });
reflectStrings(HTMLInputElement, ['defaultValue', 'min', 'max', 'step', 'pattern']);
reflectFlags(HTMLInputElement, ['defaultChecked']);
reflectStrings(HTMLLabelElement, ['htmlFor']);

const classes = { HTMLButtonElement, HTMLInputElement, HTMLTextAreaElement, HTMLOutputElement, HTMLLabelElement };
for (const Class of Object.values(classes)) describeClass(Class);

module.exports = { ...classes, FormControl, formOf, radioGroupOf, isCheckable };
