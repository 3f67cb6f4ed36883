'use strict';
// A trace lays nothing out. Every size and position is 0, and a note says so.

const { defineAccessor } = require('web/idl');

const SIZES = [
  'offsetWidth',
  'offsetHeight',
  'offsetTop',
  'offsetLeft',
  'clientWidth',
  'clientHeight',
  'scrollWidth',
  'scrollHeight',
];
const EDGES = ['x', 'y', 'width', 'height', 'top', 'right', 'bottom', 'left'];

function measure(name) {
  return binding.simulated(`${name} is 0 in a trace, which lays nothing out.`, 0);
}

function scroll(name) {
  binding.note(`${name} moves nothing and fires no scroll event in a trace, which lays nothing out.`);
}

// For an element and for the window.
function addScrolling(object, offsets) {
  for (const name of offsets) {
    defineAccessor(
      object,
      name,
      () => measure(name),
      () => scroll(name),
    );
  }
  for (const name of ['scroll', 'scrollTo', 'scrollBy']) object[name] = () => scroll(name);
}

function addLayoutMembers(prototype) {
  for (const name of SIZES) defineAccessor(prototype, name, () => measure(name));
  addScrolling(prototype, ['scrollTop', 'scrollLeft']);
  prototype.scrollIntoView = () => scroll('scrollIntoView');
  prototype.getBoundingClientRect = () => {
    const zero = measure('getBoundingClientRect()');
    return Object.fromEntries(EDGES.map((edge) => [edge, zero]));
  };
}

module.exports = { addLayoutMembers, addScrolling };
