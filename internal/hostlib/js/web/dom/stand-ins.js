'use strict';
// The elements of a script that has no page: each one that it asks for is made, empty, the first time.

const { slots } = require('web/idl');
const { document } = require('web/dom/document');
const { createElement } = require('web/dom/elements');
const { hasParts } = require('web/dom/selectors');
const tree = require('web/dom/tree');

// Where a selector names no tag, a word in its id or classes suggests one.
const TAG_OF_WORD = [
  ['btn', 'button'],
  ['button', 'button'],
  ['input', 'input'],
  ['form', 'form'],
];

const made = [];

function nameOf(parts) {
  const id = parts.id === undefined ? '' : `#${parts.id}`;
  const classes = (parts.classes ?? []).map((name) => `.${name}`);
  const attributes = (parts.attributes ?? []).map(([name, value]) => `[${name}=${JSON.stringify(value)}]`);
  return [parts.tag ?? '', id, ...classes, ...attributes].join('');
}

function make(parent, parts) {
  const name = nameOf(parts);
  const tag = parts.tag || TAG_OF_WORD.find(([word]) => name.toLowerCase().includes(word))?.[1] || 'div';
  const attributes = [...(parts.attributes ?? [])];
  if (parts.id !== undefined) attributes.push(['id', parts.id]);
  if (parts.classes?.length > 0) attributes.push(['class', parts.classes.join(' ')]);
  if (tag === 'button' && !parts.tag) attributes.push(['type', 'button']);

  const record = createElement(tag, attributes);
  // Nothing says that this is not a field.
  if (tag === 'div' && !parts.tag) Object.assign(record.node, { value: '', checked: false });
  record.standsInFor = name || tag;
  tree.insert(parent, record, null);
  // So that a click can submit it.
  if (tag === 'form') tree.insert(record, createElement('button'), null);
  made.push(record);
  binding.note(`The script has no page, so ${record.standsInFor} is taken to exist, as an empty <${tag}>.`);
  return record;
}

// Gives null for an element that the script has removed or changed since it was made.
function supply(root, chain) {
  const last = chain[chain.length - 1];
  if (last === undefined || !tree.isConnected(root)) return null;
  if (
    made.some((record) => record.standsInFor === nameOf(last) || (hasParts(record, last) && !tree.isConnected(record)))
  ) {
    return null;
  }
  let parent = root;
  for (const parts of chain) {
    const existing = tree.findElement(parent, (record) => hasParts(record, parts));
    if (existing !== null && parts === last) return null;
    parent =
      existing ?? make(parent.type === tree.DOCUMENT || parent.name === 'html' ? document.body[slots] : parent, parts);
  }
  return parent;
}

module.exports = { supply };
