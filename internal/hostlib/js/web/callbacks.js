'use strict';
// HTML's rule for calling the page's code: microtasks run as soon as a callback leaves the stack empty.
// So they run between the listeners of a real click, but not between those of element.click().

let isOnlyHostOnStack = false;

// Runs steps that the host starts by itself, with none of the page's code beneath them.
function runAsHost(steps) {
  isOnlyHostOnStack = true;
  try {
    steps();
  } finally {
    isOnlyHostOnStack = false;
  }
}

// For the host's steps alone.
function runMicrotasks() {
  isOnlyHostOnStack = false;
  binding.checkpoint();
  isOnlyHostOnStack = true;
}

// Calls the page's code and gives its result. What it throws is reported, and goes no further.
function runCallback(callback) {
  const isOutermost = isOnlyHostOnStack;
  isOnlyHostOnStack = false;
  let result;
  try {
    result = callback();
  } catch (error) {
    require('web/errors').reportException(error);
  }
  if (isOutermost) runMicrotasks();
  return result;
}

module.exports = { runAsHost, runMicrotasks, runCallback };
