'use strict';
// How a listener appears in a trace: its target, and the --click that reaches it.

const { slots } = require('web/idl');
const { attributeOf } = require('web/dom/attributes');
const { selectorFor } = require('web/dom/selectors');
const tree = require('web/dom/tree');

const POINTER_TYPES = ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'].concat(
  ['over', 'enter', 'move'].flatMap((ending) => [`mouse${ending}`, `pointer${ending}`]),
);

// These are sure to come, so their listeners are left waiting only if they are added too late.
const LOADING_TYPES = ['readystatechange', 'DOMContentLoaded', 'load', 'pageshow'];
const LONGEST_TEXT = 40;

function typeOf(record) {
  return record.name === 'input' || record.name === 'button' ? record.node.type : undefined;
}

const isCheckable = (record) => typeOf(record) === 'checkbox' || typeOf(record) === 'radio';
const isFocusable = (record) => require('web/dom/interaction').isFocusable(record);

// For each event that a click can lead to, the elements to click.
const CAUSES = new Map([
  ['change', isCheckable],
  ['input', isCheckable],
  ['submit', (record) => typeOf(record) === 'submit'],
  ['reset', (record) => typeOf(record) === 'reset'],
  ['toggle', (record) => record.name === 'summary'],
  ['focus', isFocusable],
  ['focusin', isFocusable],
]);

function selectorOfCause(record, type) {
  const isCause = CAUSES.get(type);
  if (isCause === undefined) return undefined;
  const cause = tree.isElement(record) && isCause(record) ? record : tree.findElement(record, isCause);
  return cause === null ? undefined : selectorFor(cause);
}

function captionOf(record) {
  const caption = attributeOf(record, 'aria-label') ?? (record.name === 'input' ? attributeOf(record, 'value') : null);
  return (caption ?? tree.textOf(record)).trim().slice(0, LONGEST_TEXT);
}

function describeElementListener(record, type) {
  const id = attributeOf(record, 'id');
  const target = record.standsInFor ?? (id === null ? record.name : `${record.name}#${id}`);
  const click = POINTER_TYPES.includes(type) ? selectorFor(record) : selectorOfCause(record, type);
  record.hasUnplacedListeners ||= !tree.isConnected(record);
  return { target, click, text: captionOf(record) };
}

// An element often gets its listeners before it enters the page, and so before it has a selector.
function redescribeListeners(record) {
  const { typesOf, listenersOf } = require('web/listeners');
  record.hasUnplacedListeners = false;
  for (const type of typesOf(record.node)) {
    const description = describeElementListener(record, type);
    for (const listener of listenersOf(record.node, type)) binding.relisten(listener.traceId, description);
  }
}

function describePageListener(target, type) {
  const { document } = require('web/dom/document');
  if (LOADING_TYPES.includes(type) && document.readyState !== 'complete') return undefined;
  return { target, click: POINTER_TYPES.includes(type) ? 'body' : selectorOfCause(document[slots], type) };
}

module.exports = { describeElementListener, redescribeListeners, describePageListener };
