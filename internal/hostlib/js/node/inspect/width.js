'use strict';

const PRINTABLE_ASCII = /^[ -~]*$/;

function withoutColors(text) {
  return text.includes('\x1b') ? text.replace(/\x1b\[\d+m/g, '') : text;
}

// How many cells of a terminal the text takes.
function widthOf(text) {
  const visible = withoutColors(text);
  return PRINTABLE_ASCII.test(visible) ? visible.length : binding.textWidth(visible);
}

module.exports = { widthOf, withoutColors };
