'use strict';
// HTML text to nodes and back.

const { slots, hostKey } = require('web/idl');
const { Text, Comment, DocumentType } = require('web/dom/character-data');
const { DocumentFragment } = require('web/dom/mixins');
const { createElement } = require('web/dom/elements');
const tree = require('web/dom/tree');

const VOID_ELEMENTS = 'area base br col embed hr img input link meta source track wbr'.split(' ');
const RAW_TEXT_ELEMENTS = 'script style xmp iframe noembed noframes noscript plaintext'.split(' ');

function createParsed(entry) {
  if (entry.type === tree.ELEMENT) return createElement(entry.name, entry.attributes, entry.namespace, entry.origin);
  if (entry.type === tree.TEXT) return new Text(entry.data)[slots];
  if (entry.type === tree.COMMENT) return new Comment(entry.data)[slots];
  return new DocumentType(hostKey, tree.DOCTYPE, entry.name)[slots];
}

// Adds the parser's entries under `root` a few at a time, so that a script sees only what precedes it.
class TreeBuilder {
  constructor(root, entries) {
    this.entries = entries;
    this.position = 0;
    this.parents = [root];
  }

  // Gives the next script element once it holds its text, or null at the end.
  buildToScript() {
    let script = null;
    const listening = [];
    for (; this.position < this.entries.length; this.position++) {
      const entry = this.entries[this.position];
      const parent = this.parents[entry.depth];
      if (script !== null && parent !== script) break;
      const record = createParsed(entry);
      if (record.name === 'script' && entry.type === tree.ELEMENT) {
        record.hasStarted = true; // it is the parser's to run, if anyone's
        script = record;
      }
      if (record.hasUnplacedListeners) listening.push(record);
      tree.splice(parent, [], [record], null);
      this.parents[entry.depth + 1] = record.content ?? record;
    }
    // The listener of <button onclick="…">Save</button> is named by a text that is parsed after it.
    for (const record of listening) require('web/waiting').redescribeListeners(record);
    return script;
  }
}

// Parses text as the contents of an element named `context`. Gives a fragment, and the scripts in it, which do not run.
function parseFragment(text, context) {
  const fragment = new DocumentFragment()[slots];
  const builder = new TreeBuilder(fragment, binding.parseHTML(text, context));
  const scripts = [];
  for (let script = builder.buildToScript(); script !== null; script = builder.buildToScript()) scripts.push(script);
  return { fragment, scripts };
}

function escapeText(text) {
  return text.replaceAll('&', '&amp;').replaceAll('\u00a0', '&nbsp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function innerMarkup(record) {
  return tree
    .childrenOf(record.content ?? record)
    .map(outerMarkup)
    .join('');
}

function outerMarkup(record) {
  if (record.type === tree.COMMENT) return `<!--${record.data}-->`;
  if (record.type === tree.TEXT)
    return RAW_TEXT_ELEMENTS.includes(record.parent.name) ? record.data : escapeText(record.data);
  let tag = `<${record.name}`;
  for (const [name, value] of record.attributes) tag += ` ${name}="${escapeText(value).replaceAll('"', '&quot;')}"`;
  return VOID_ELEMENTS.includes(record.name) ? `${tag}>` : `${tag}>${innerMarkup(record)}</${record.name}>`;
}

module.exports = { TreeBuilder, parseFragment, innerMarkup, outerMarkup };
