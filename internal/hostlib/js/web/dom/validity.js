'use strict';
// The constraints that stop a form from being submitted.

const { radioGroupOf } = require('web/dom/controls');

function isMissing(control) {
  if (control.type === 'radio') return !control.checked && !radioGroupOf(control).some((member) => member.checked);
  return control.type === 'checkbox' ? !control.checked : control.value === '';
}

function isWrongType(type, value) {
  if (type === 'url') return !require('node/url-class').canParse(value);
  if (type !== 'email') return false;
  const halves = value.split('@');
  return halves.length !== 2 || halves.includes('') || value.includes(' ');
}

function validityOf(record) {
  const control = record.node;
  const { type, value, min, max, pattern } = control;
  const isFilled = value !== '';
  const flags = {
    customError: Boolean(record.customError),
    valueMissing: control.required && isMissing(control),
    typeMismatch: isFilled && isWrongType(type, value),
    patternMismatch: isFilled && Boolean(pattern) && !new RegExp(`^(?:${pattern})$`, 'u').test(value),
    rangeUnderflow: isFilled && type === 'number' && min !== '' && Number(value) < Number(min),
    rangeOverflow: isFilled && type === 'number' && max !== '' && Number(value) > Number(max),
  };
  // The limits on length apply only to what a user types, and nobody types in a trace.
  return { ...flags, tooShort: false, tooLong: false, valid: !Object.values(flags).includes(true) };
}

module.exports = { validityOf };
