'use strict';
// innerText, as it reads with no style sheet.

const { slots } = require('web/idl');
const { createText } = require('web/dom/node');
const { DocumentFragment } = require('web/dom/mixins');
const { createElement } = require('web/dom/elements');
const { splitTokens } = require('web/dom/attributes');
const { isRendered } = require('web/dom/interaction');
const tree = require('web/dom/tree');

const BLOCKS = splitTokens(
  'article aside blockquote dd details div dl dt fieldset footer form h1 h2 h3 h4 h5 h6 header li main nav ol pre ' +
    'section summary table tr ul',
);

// Adds strings, and numbers for the line breaks that the edge of a block needs.
function collect(record, pieces) {
  for (const child of tree.childrenOf(record)) {
    if (child.type === tree.TEXT) {
      pieces.push(child.data.replaceAll('\n', ' ').replaceAll('\t', ' '));
    } else if (child.name === 'br') {
      pieces.push('\n');
    } else if (tree.isElement(child) && isRendered(child)) {
      const breaks = child.name === 'p' ? 2 : Number(BLOCKS.includes(child.name));
      pieces.push(breaks);
      collect(child, pieces);
      pieces.push(breaks);
    }
  }
  return pieces;
}

function collapseSpaces(line) {
  const words = line.split(' ').filter((word) => word !== '');
  return words.join(' ');
}

function renderedText(record) {
  if (!tree.isConnected(record) || !isRendered(record) || record.name === 'pre') return tree.textOf(record);
  let text = '';
  let breaks = 0;
  for (const piece of collect(record, [])) {
    if (typeof piece === 'number') {
      breaks = Math.max(breaks, piece);
    } else if (piece === '\n' || piece.trim() !== '' || (breaks === 0 && text !== '')) {
      text += text === '' ? piece : '\n'.repeat(breaks) + piece;
      breaks = 0;
    }
  }
  return text.split('\n').map(collapseSpaces).join('\n');
}

function setRenderedText(record, text) {
  if (!binding.hasLineBreak(text)) {
    record.node.textContent = text;
    return;
  }
  const fragment = new DocumentFragment()[slots];
  text.split('\n').forEach((line, index) => {
    if (index > 0) tree.insert(fragment, createElement('br'), null);
    if (line !== '') tree.insert(fragment, createText(line), null);
  });
  tree.replaceChildren(record, fragment);
}

module.exports = { renderedText, setRenderedText };
