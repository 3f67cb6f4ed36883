'use strict';
// Running a page's script elements and handler attributes. The engine compiles and runs the code; the order is set here.

const { slots } = require('web/idl');
const { runCallback } = require('web/callbacks');
const { attributeOf } = require('web/dom/attributes');
const { document } = require('web/dom/document');
const tree = require('web/dom/tree');

const CLASSIC_TYPES = [
  '',
  'text/javascript',
  'application/javascript',
  'text/ecmascript',
  'application/ecmascript',
  'application/x-javascript',
];

// The position of code that is not in the page's text.
const MADE_AT_RUN_TIME = { src: '', text: '', tag: -1, offset: -1 };

function reportException(error) {
  require('web/errors').reportException(error);
}

// Gives 'classic', 'module', or undefined for an element that holds data or that the browser skips.
function kindOf(record) {
  const type = (attributeOf(record, 'type') ?? '').trim().toLowerCase();
  if (type === 'module') return 'module';
  if (type === 'importmap') binding.note('The import map is not applied: a bare import is looked for in node_modules.');
  return CLASSIC_TYPES.includes(type) && !record.attributes.has('nomodule') ? 'classic' : undefined;
}

// Gives false if the script's file cannot be read.
function evaluate(script) {
  const result = binding.runScript({ ...MADE_AT_RUN_TIME, ...script });
  if (script.kind !== 'classic' && binding.isPromise(result)) result.then(undefined, reportException);
  return result !== false;
}

function textOfDataURL(url) {
  const comma = url.indexOf(',');
  const text = url.slice(comma + 1).split('#')[0];
  if (url.slice(0, comma).endsWith(';base64')) return require('web/base64').atob(text);
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a stray % stands for itself
  }
}

function sourceOf(record) {
  const src = attributeOf(record, 'src')?.trim();
  if (src?.startsWith('data:')) return { text: textOfDataURL(src) };
  if (src !== undefined) return { src, tag: record.origin?.tag ?? -1 };
  if (record.origin === undefined) return { text: tree.textOf(record) };
  return { text: record.origin.text, tag: record.origin.tag, offset: record.origin.offset };
}

function execute(record) {
  const kind = kindOf(record);
  const source = sourceOf(record);
  const outerScript = document[slots].currentScript;
  let wasRead = source.src !== '';
  document[slots].currentScript = kind === 'classic' ? record.node : null;
  runCallback(() => {
    if (wasRead) wasRead = evaluate({ kind, ...source });
  });
  document[slots].currentScript = outerScript;
  if (!record.attributes.has('src')) return;
  if (!wasRead) {
    // Output is saved as it is, and a query or a user's name may hold a key.
    const address = source.src.replace(/[?#].*|(?<=\/\/)[^/]*@/g, '');
    binding.write(2, `Failed to load the script ${address}: a trace reads only the project's own files.\n`);
  }
  require('web/dispatch').firePlain(record.node, wasRead ? 'load' : 'error');
}

// Calls back when a script that does not run at once has arrived. Even an inline module takes a task.
// Scripts that share a `queue` arrive in order. An async one has none.
function whenReady(record, steps, queue) {
  const src = attributeOf(record, 'src');
  const label = src === null ? 'module script' : `script ${src.slice(0, 40)}`;
  if (src === null && queue !== undefined) require('web/page').awaitTask(label, steps);
  else require('web/page').fetchResource(label, steps, queue);
}

// Starts a script element that another script has put in the page.
function startInserted(record) {
  const isExternal = record.attributes.has('src');
  if ((!isExternal && record.first === null) || kindOf(record) === undefined) return;
  record.hasStarted = true;
  if (!isExternal && kindOf(record) === 'classic') execute(record);
  else whenReady(record, () => execute(record), record.node.async ? undefined : 'ordered scripts');
}

function runEntry() {
  runCallback(() => evaluate({ kind: 'entry' }));
}

function runText(text) {
  runCallback(() => evaluate({ kind: 'classic', text }));
}

// Gives null, having reported why, for an attribute that does not parse.
function compileHandler(record, name, text) {
  const written = record.origin?.handlers[name];
  const position = written?.text === text ? { tag: record.origin.tag, offset: written.offset } : {};
  try {
    return binding.runScript({ ...MADE_AT_RUN_TIME, kind: 'handler', text, ...position });
  } catch (error) {
    reportException(error);
    return null;
  }
}

module.exports = { kindOf, execute, whenReady, startInserted, runEntry, runText, compileHandler };
