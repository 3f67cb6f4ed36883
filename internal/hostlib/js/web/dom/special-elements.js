'use strict';
// The elements outside forms that do something by themselves.

const { slots, describeClass, defineAccessor } = require('web/idl');
const { beginActivation, fire, firePlain } = require('web/dispatch');
const { HTMLElement } = require('web/dom/html-element');
const { onAttributeChanged, reflectStrings, reflectFlags, reflectNumbers } = require('web/dom/attributes');
const tree = require('web/dom/tree');

function reflectAddress(Class, name) {
  defineAccessor(
    Class.prototype,
    name,
    function get() {
      const { assumed, resolve } = require('web/location');
      return this.hasAttribute(name) ? assumed(resolve(this.getAttribute(name))) : '';
    },
    function set(value) {
      this.setAttribute(name, value);
    },
  );
}

class HTMLAnchorElement extends HTMLElement {
  [beginActivation]() {
    if (!this.hasAttribute('href')) return undefined;
    return { finish: () => require('web/location').navigate(this.getAttribute('href')) };
  }

  get hash() {
    const address = this.getAttribute('href') ?? '';
    return address.includes('#') && !address.endsWith('#') ? address.slice(address.indexOf('#')) : '';
  }
}

class HTMLScriptElement extends HTMLElement {
  [tree.onConnected]() {
    super[tree.onConnected]();
    if (!this[slots].hasStarted) require('web/scripts').startInserted(this[slots]);
  }

  [onAttributeChanged](name, value, oldValue) {
    super[onAttributeChanged](name, value, oldValue);
    if (name === 'src' && this.isConnected) this[tree.onConnected]();
  }

  // A script that another script made is async unless it is told otherwise.
  get async() {
    return this.hasAttribute('async') || (this[slots].origin === undefined && !this[slots].isInOrder);
  }

  set async(value) {
    this[slots].isInOrder = true;
    this.toggleAttribute('async', value);
  }

  get text() {
    return this.textContent;
  }

  set text(value) {
    this.textContent = value;
  }
}

class HTMLTemplateElement extends HTMLElement {
  constructor(key, name, namespace) {
    super(key, name, namespace);
    const { DocumentFragment } = require('web/dom/mixins');
    this[slots].content = new DocumentFragment()[slots];
  }

  get content() {
    return this[slots].content.node;
  }
}

class HTMLImageElement extends HTMLElement {
  [onAttributeChanged](name, value, oldValue) {
    super[onAttributeChanged](name, value, oldValue);
    if (name !== 'src' || value === null) return;
    const request = {};
    this[slots].request = request;
    require('web/page').fetchResource(`image ${value.slice(0, 40)}`, () => {
      if (this[slots].request !== request) return;
      this[slots].request = undefined;
      firePlain(this, binding.simulateImage(value) ? 'load' : 'error');
    });
  }

  get complete() {
    return this[slots].request === undefined;
  }
}

function Image(width, height) {
  const image = require('web/dom/elements').createElement('img').node;
  if (width !== undefined) image.width = width;
  if (height !== undefined) image.height = height;
  return image;
}

// Several changes in one task give one toggle event.
function queueToggle(record, wasOpen) {
  const { queueTask } = require('web/tasks');
  const oldState = record.toggle?.oldState ?? (wasOpen ? 'open' : 'closed');
  if (record.toggle !== undefined) binding.cancel(record.toggle.task);
  const task = queueTask('dom', 'toggle event', () => {
    const { ToggleEvent } = require('web/ui-events');
    record.toggle = undefined;
    fire(record.node, new ToggleEvent('toggle', { oldState, newState: record.node.open ? 'open' : 'closed' }));
  });
  record.toggle = { oldState, task };
}

class HTMLDetailsElement extends HTMLElement {
  [onAttributeChanged](name, value, oldValue) {
    super[onAttributeChanged](name, value, oldValue);
    if (name === 'open' && (value === null) !== (oldValue === null)) queueToggle(this[slots], oldValue !== null);
  }

  [beginActivation](event) {
    const summary = tree.childrenOf(this[slots]).find((child) => child.name === 'summary');
    if (summary === undefined || !tree.contains(summary, event.target[slots])) return undefined;
    return { finish: () => this.toggleAttribute('open') };
  }
}

class HTMLDialogElement extends HTMLElement {
  returnValue = '';

  show() {
    if (this.open) return;
    this.open = true;
    queueToggle(this[slots], false);
    const { isFocusable } = require('web/dom/interaction');
    tree.findElement(this[slots], isFocusable)?.node.focus();
  }

  showModal() {
    this.show();
  }

  close(returnValue) {
    if (!this.open) return;
    this.open = false;
    if (returnValue !== undefined) this.returnValue = `${returnValue}`;
    queueToggle(this[slots], true);
    require('web/tasks').queueTask('dialog', 'close event', () => firePlain(this, 'close'));
  }
}

Image.prototype = HTMLImageElement.prototype;
reflectAddress(HTMLAnchorElement, 'href');
reflectAddress(HTMLScriptElement, 'src');
reflectAddress(HTMLImageElement, 'src');
reflectStrings(HTMLAnchorElement, ['target', 'rel', 'download']);
reflectStrings(HTMLScriptElement, ['type']);
reflectStrings(HTMLImageElement, ['alt']);
reflectNumbers(HTMLImageElement, { width: 0, height: 0 });
reflectFlags(HTMLScriptElement, ['defer', 'noModule']);
reflectFlags(HTMLDetailsElement, ['open']);
reflectFlags(HTMLDialogElement, ['open']);

const classes = {
  HTMLAnchorElement,
  HTMLScriptElement,
  HTMLTemplateElement,
  HTMLImageElement,
  HTMLDetailsElement,
  HTMLDialogElement,
};
for (const Class of Object.values(classes)) describeClass(Class);

module.exports = { ...classes, Image };
