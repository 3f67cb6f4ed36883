'use strict';
// Finding elements. A selector such as `li.done` is matched here by its parts; any other goes to the host's matcher.

const { failure, domError, unsupported } = require('web/idl');
const { attributeOf, tokensOf } = require('web/dom/attributes');
const tree = require('web/dom/tree');

const parsedSelectors = new Map();

// Set for a script without a page, to make an element that it asks for: (root, chain of parts).
const missing = { supply: undefined };

// Gives { chain, isSimple, attributes, states }. See the native for their meaning.
function parse(place, selector) {
  if (!parsedSelectors.has(selector)) parsedSelectors.set(selector, binding.parseSelector(selector));
  const parsed = parsedSelectors.get(selector);
  if (parsed.lacking !== undefined) throw unsupported(`The selector ${parsed.lacking}`);
  if (!parsed.isValid) throw domError('SyntaxError', failure(place, `'${selector}' is not a valid selector.`));
  return parsed;
}

// Parts are any of { tag, id, classes, attributes }.
function hasParts(record, parts) {
  if (parts.tag && record.name.toLowerCase() !== parts.tag) return false;
  if (parts.id !== undefined && attributeOf(record, 'id') !== parts.id) return false;
  if (parts.classes?.some((name) => !tokensOf(record, 'class').includes(name))) return false;
  return (
    parts.attributes === undefined || parts.attributes.every(([name, value]) => attributeOf(record, name) === value)
  );
}

// The pseudo-classes that depend on more than the markup.
const STATES = {
  checked: (record) => record.node.checked === true || record.node.selected === true,
  disabled: (record) => require('web/dom/interaction').isDisabled(record),
  enabled: (record) => record.node.disabled !== undefined && !STATES.disabled(record),
  focus: (record) => require('web/dom/interaction').user.focused === record,
  'focus-within': (record) => tree.contains(record, require('web/dom/interaction').user.focused),
  hover: (record) => tree.contains(record, require('web/dom/interaction').user.hovered),
  empty: (record) => tree.childrenOf(record).every((child) => child.type === tree.COMMENT || child.data === ''),
  valid: (record) => record.node.validity?.valid === true,
  invalid: (record) => record.node.validity?.valid === false,
  scope: (record, scope) => record === scope || (record.parent === scope && scope.type === tree.DOCUMENT),
};

// Lists the tree for the matcher, with only the attributes and states that the selector mentions.
function outline(root, parsed, scope) {
  const records = tree.filterElements(root, () => true);
  if (tree.isElement(root)) records.unshift(root);
  const indexes = new Map(records.map((record, index) => [record, index]));
  const rows = records.map((record) => {
    const row = [indexes.get(record.parent) ?? -1, record.name.toLowerCase()];
    for (const name of parsed.attributes) {
      if (record.attributes.has(name)) row.push(name, record.attributes.get(name));
    }
    for (const state of parsed.states) {
      if (STATES[state](record, scope)) row.push(`:${state}`, '');
    }
    return row;
  });
  return { records, rows };
}

// Gives a test for the elements of the tree that `scope` is in.
function matcher(place, scope, selector) {
  const parsed = parse(place, selector);
  if (parsed.isSimple) return (record) => hasParts(record, parsed.chain[0]);
  const root = tree.rootOf(scope);
  if (parsed.states.length > 0 || parsed.version !== tree.changes.version || parsed.root !== root) {
    const { records, rows } = outline(root, parsed, scope);
    parsed.matches = new Set(binding.matchSelector(selector, rows).map((index) => records[index]));
    parsed.version = tree.changes.version;
    parsed.root = root;
  }
  return (record) => parsed.matches.has(record);
}

function selectFirst(place, root, selector) {
  const found = tree.findElement(root, matcher(place, root, selector));
  return found ?? missing.supply?.(root, parse(place, selector).chain) ?? null;
}

function selectAll(place, root, selector) {
  if (missing.supply !== undefined) selectFirst(place, root, selector);
  return tree.filterElements(root, matcher(place, root, selector));
}

function findByParts(root, parts) {
  return tree.findElement(root, (record) => hasParts(record, parts)) ?? missing.supply?.(root, [parts]) ?? null;
}

function liveSelection(root, parts, className = 'HTMLCollection') {
  const collections = require('web/dom/collections');
  if (missing.supply !== undefined) findByParts(root, parts);
  const isEmpty = parts.classes?.length === 0;
  const find = () => tree.filterElements(root, (record) => !isEmpty && hasParts(record, parts));
  return collections.liveList(collections[className], find);
}

function idSelector(id) {
  return /^[A-Za-z_][\w-]*$/.test(id) ? `#${id}` : `[id=${JSON.stringify(id)}]`;
}

// A short selector that picks this element and no other, or undefined while it is not in the page.
function selectorFor(record) {
  if (record.attributes.get('id')) return idSelector(record.attributes.get('id'));
  if (record.standsInFor !== undefined) return record.standsInFor;
  if (!tree.isConnected(record)) return undefined;
  if (['html', 'head', 'body'].includes(record.name)) return record.name;
  return `${selectorFor(record.parent)} > ${record.name}:nth-child(${tree.positionOf(record)})`;
}

module.exports = { missing, hasParts, matcher, selectFirst, selectAll, findByParts, liveSelection, selectorFor };
