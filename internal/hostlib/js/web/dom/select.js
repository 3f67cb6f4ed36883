'use strict';

const { slots, describeClass } = require('web/idl');
const { HTMLElement } = require('web/dom/html-element');
const { FormControl } = require('web/dom/controls');
const { reflectFlags } = require('web/dom/attributes');
const { HTMLCollection, liveList, fixedList } = require('web/dom/collections');
const tree = require('web/dom/tree');

function optionsOf(select) {
  return tree.filterElements(select[slots], (each) => each.name === 'option');
}

// A drop-down with no marked option shows its first, unless a script has cleared it.
function selectedOf(select) {
  const options = optionsOf(select);
  const marked = options.filter((option) => option.checked ?? option.attributes.has('selected'));
  if (select.multiple) return marked;
  if (marked.length > 0) return marked.slice(-1);
  return options.filter((option) => option.checked === undefined && !option.attributes.has('disabled')).slice(0, 1);
}

function selectOnly(select, chosen) {
  for (const option of optionsOf(select)) option.checked = option === chosen;
}

class HTMLSelectElement extends FormControl {
  get type() {
    return this.multiple ? 'select-multiple' : 'select-one';
  }

  get options() {
    return liveList(HTMLCollection, () => optionsOf(this));
  }

  get selectedOptions() {
    return fixedList(selectedOf(this));
  }

  get length() {
    return optionsOf(this).length;
  }

  get selectedIndex() {
    return optionsOf(this).indexOf(selectedOf(this)[0]);
  }

  set selectedIndex(index) {
    selectOnly(this, optionsOf(this)[index]);
  }

  get value() {
    return selectedOf(this)[0]?.node.value ?? '';
  }

  set value(text) {
    this.selectedIndex = optionsOf(this).findIndex((option) => option.node.value === `${text}`);
  }

  add(option, before) {
    this.insertBefore(option, typeof before === 'number' ? this.options.item(before) : before);
  }
}

function selectOf(option) {
  return tree.nodeOf(tree.findUpward(option[slots], (each) => each.name === 'select'));
}

class HTMLOptionElement extends HTMLElement {
  get text() {
    return this.textContent.trim();
  }

  set text(value) {
    this.textContent = value;
  }

  get value() {
    return this.getAttribute('value') ?? this.text;
  }

  set value(text) {
    this.setAttribute('value', text);
  }

  get selected() {
    const select = selectOf(this);
    return select === null ? (this[slots].checked ?? this.defaultSelected) : selectedOf(select).includes(this[slots]);
  }

  set selected(value) {
    const select = selectOf(this);
    if (value && select?.multiple === false) selectOnly(select, this[slots]);
    else this[slots].checked = Boolean(value);
  }
}

function Option(text = '', value = undefined, defaultSelected = false, selected = undefined) {
  const option = require('web/dom/elements').createElement('option').node;
  option.text = text;
  if (value !== undefined) option.value = value;
  option.defaultSelected = defaultSelected;
  if (selected !== undefined) option.selected = selected;
  return option;
}

Option.prototype = HTMLOptionElement.prototype;
reflectFlags(HTMLSelectElement, ['multiple']);
reflectFlags(HTMLOptionElement, ['disabled', 'defaultSelected']);
describeClass(HTMLSelectElement);
describeClass(HTMLOptionElement);

module.exports = { HTMLSelectElement, HTMLOptionElement, Option };
