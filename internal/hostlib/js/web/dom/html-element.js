'use strict';

const { slots, describeClass, defineLacking } = require('web/idl');
const { Element } = require('web/dom/element');
const attributes = require('web/dom/attributes');
const tree = require('web/dom/tree');

const interaction = () => require('web/dom/interaction');

class HTMLElement extends Element {
  [attributes.onAttributeChanged](name, value, oldValue) {
    super[attributes.onAttributeChanged](name, value, oldValue);
    if (name === 'style') this[slots].declarations = undefined;
  }

  get style() {
    this[slots].style ??= require('web/dom/style').styleOf(this[slots]);
    return this[slots].style;
  }

  set style(text) {
    this.style.cssText = text;
  }

  get dataset() {
    this[slots].dataset ??= require('web/dom/attribute-map').datasetOf(this[slots]);
    return this[slots].dataset;
  }

  get innerText() {
    return require('web/dom/rendered-text').renderedText(this[slots]);
  }

  set innerText(text) {
    require('web/dom/rendered-text').setRenderedText(this[slots], text === null ? '' : `${text}`);
  }

  get tabIndex() {
    const stated = parseInt(this.getAttribute('tabindex'), 10);
    if (!Number.isNaN(stated)) return stated;
    return interaction().isFocusable(this[slots]) ? 0 : -1;
  }

  set tabIndex(index) {
    this.setAttribute('tabindex', index);
  }

  click() {
    interaction().clickByScript(this[slots]);
  }

  focus() {
    if (interaction().isFocusable(this[slots]) && tree.isConnected(this[slots])) interaction().moveFocus(this[slots]);
  }

  blur() {
    if (interaction().user.focused === this[slots]) interaction().moveFocus(null);
  }
}

attributes.reflectStrings(HTMLElement, ['title', 'lang', 'dir', 'role', 'contentEditable']);
attributes.reflectFlags(HTMLElement, ['hidden', 'inert', 'autofocus']);
require('web/dom/handlers').addCommonHandlers(HTMLElement.prototype);
describeClass(HTMLElement);
defineLacking(HTMLElement.prototype, 'HTMLElement', ['showPopover()', 'hidePopover()', 'togglePopover()']);

module.exports = { HTMLElement };
