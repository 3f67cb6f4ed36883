'use strict';
// FormData, with text values.

const { slots, wrongType, describeClass } = require('web/idl');
const { makePairIterable, valuesNamed, without, withOnly } = require('web/fetch/entry-list');

class FormData {
  constructor(form = undefined, submitter = null) {
    if (form !== undefined && form?.localName !== 'form')
      throw wrongType('FormData', 1, 'HTMLFormElement', 'form', form);
    this[slots] = { pairs: form === undefined ? [] : require('web/dom/form').entriesOf(form, submitter) };
  }

  append(name, value) {
    this[slots].pairs.push([`${name}`, `${value}`]);
  }

  set(name, value) {
    this[slots].pairs = withOnly(this[slots].pairs, `${name}`, `${value}`);
  }

  delete(name) {
    this[slots].pairs = without(this[slots].pairs, `${name}`);
  }

  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name) {
    return valuesNamed(this[slots].pairs, `${name}`);
  }

  has(name) {
    return this.getAll(name).length > 0;
  }
}

makePairIterable(FormData, (data) => data[slots].pairs);
describeClass(FormData, (data) => data[slots].pairs);

module.exports = { FormData };
