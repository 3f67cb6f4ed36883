'use strict';

const { slots, describeClass, defineAccessor } = require('web/idl');
const { fire, firePlain } = require('web/dispatch');
const { HTMLElement } = require('web/dom/html-element');
const { FormControl, formOf, isCheckable } = require('web/dom/controls');
const { reflectStrings, reflectFlags } = require('web/dom/attributes');
const tree = require('web/dom/tree');

const BUTTON_TYPES = ['submit', 'reset', 'button', 'image'];

function controlsOf(form) {
  return tree.filterElements(
    tree.rootOf(form[slots]),
    (each) => each.node instanceof FormControl && formOf(each) === form,
  );
}

// Radio buttons that share a name are given as a list whose value is the checked one's.
function controlNamed(form, name) {
  const found = controlsOf(form).filter(({ node }) => node.name === name || node.id === name);
  if (found.length < 2) return found[0]?.node;
  const list = require('web/dom/collections').fixedList(found);
  defineAccessor(list, 'value', () => found.find(({ node }) => node.checked)?.node.value ?? '');
  return list;
}

function invalidControlsOf(form) {
  return controlsOf(form).filter(({ node }) => !node.checkValidity());
}

class HTMLFormElement extends HTMLElement {
  get elements() {
    const { HTMLCollection, liveList } = require('web/dom/collections');
    const list = liveList(HTMLCollection, () => controlsOf(this));
    list[slots].namedItem = (name) => controlNamed(this, name) ?? null;
    return list;
  }

  get length() {
    return controlsOf(this).length;
  }

  get method() {
    return this.getAttribute('method')?.toLowerCase() ?? 'get';
  }

  set method(value) {
    this.setAttribute('method', value);
  }

  checkValidity() {
    return invalidControlsOf(this).length === 0;
  }

  reportValidity() {
    const invalid = invalidControlsOf(this);
    invalid[0]?.node.focus();
    return invalid.length === 0;
  }

  requestSubmit(submitter = null) {
    const record = this[slots];
    if (record.isSubmitting || !this.isConnected) return;
    const { SubmitEvent } = require('web/ui-events');
    record.isSubmitting = true;
    const isValid = this.noValidate || submitter?.formNoValidate || this.reportValidity();
    const goesAhead = isValid && fire(this, new SubmitEvent('submit', { bubbles: true, cancelable: true, submitter }));
    record.isSubmitting = false;
    if (goesAhead) submit(this, submitter);
  }

  submit() {
    submit(this, null);
  }

  reset() {
    if (!firePlain(this, 'reset', { bubbles: true, cancelable: true })) return;
    for (const control of controlsOf(this)) {
      for (const record of [control, ...tree.filterElements(control, () => true)]) {
        record.value = undefined;
        record.checked = undefined;
      }
    }
  }
}

function submit(form, submitter) {
  if (form.method === 'dialog') form.closest('dialog')?.close(submitter?.value);
  else require('web/location').leavePage('Submitting the form');
}

// The [name, value] pairs that a form would send.
function entriesOf(form, submitter) {
  const { isDisabled } = require('web/dom/interaction');
  return controlsOf(form).flatMap((record) => {
    const control = record.node;
    if (control.name === '' || record.name === 'output' || isDisabled(record)) return [];
    if (BUTTON_TYPES.includes(control.type) ? control !== submitter : isCheckable(control) && !control.checked)
      return [];
    const holders = record.name === 'select' ? Array.from(control.selectedOptions) : [control];
    return holders.map((holder) => [control.name, holder.value]);
  });
}

// A control is a property of its form, as in form.email. It hides an attribute's property, but here never a method.
function exposeControl(control) {
  const { form } = control;
  for (const name of [control.name, control.id]) {
    if (name === '' || typeof form[name] === 'function') continue;
    Object.defineProperty(form, name, { get: () => controlNamed(form, name), configurable: true });
  }
}

reflectStrings(HTMLFormElement, ['name', 'action', 'target']);
reflectFlags(HTMLFormElement, ['noValidate']);
describeClass(HTMLFormElement);

module.exports = { HTMLFormElement, entriesOf, exposeControl };
