'use strict';
// What a page shows: its text, and then what its fields hold.

const { slots } = require('web/idl');
const { document } = require('web/dom/document');
const { isRendered } = require('web/dom/interaction');
const { renderedText } = require('web/dom/rendered-text');
const tree = require('web/dom/tree');

const FIELDS = ['input', 'textarea', 'select'];

function describeField({ name, node }) {
  const title = node.id ? `#${node.id}` : node.name || name;
  if (node.type === 'checkbox' || node.type === 'radio') return node.checked ? `[${title}: checked]` : '';
  if (node.value === '') return '';
  return `[${title}: ${node.type === 'password' ? '•'.repeat(node.value.length) : node.value}]`;
}

module.exports = function pageText() {
  const body = document.body?.[slots];
  if (body === undefined || !isRendered(body)) return '';
  const fields = tree.filterElements(body, (each) => FIELDS.includes(each.name) && isRendered(each));
  return [...renderedText(body).split('\n'), ...fields.map(describeField)].filter((line) => line !== '').join('\n');
};
