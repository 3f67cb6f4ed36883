'use strict';
// Loading a page: the parser's progress from script to script, the deferred scripts, and the load events.

const { slots } = require('web/idl');
const { runAsHost, runMicrotasks } = require('web/callbacks');
const { fire, firePlain } = require('web/dispatch');
const { queueTask, queueUrgentTask, queueIO } = require('web/tasks');
const { document } = require('web/dom/document');
const markup = require('web/dom/markup');
const scripts = require('web/scripts');
const tree = require('web/dom/tree');

// What the parser waits for usually comes first.
const USUAL_ORDERED_MS = 2;
const USUAL_ASYNC_MS = 10;

let builder;
// The script that the parser is running, beside which document.write writes.
let writingPoint = null;
// Until a script has run, nothing else is scheduled, so the parser has nobody to wait behind.
let hasRunScript = false;
// The scripts that run in order once parsing ends, each { record, isReady }.
const deferred = [];
// 'parsing', 'deferring', 'awaiting resources' or 'loaded'.
let stage = 'parsing';
let pendingResources = 0;

function setReadyState(state) {
  document[slots].readyState = state;
  firePlain(document, 'readystatechange');
}

// Gives steps that hold back the load event until they have run.
function delayingLoad(steps) {
  pendingResources++;
  return () => {
    steps();
    pendingResources--;
    loadIfComplete();
  };
}

function fetchResource(label, steps, queue) {
  queueIO(label, queue === undefined ? USUAL_ASYNC_MS : USUAL_ORDERED_MS, delayingLoad(steps), queue);
}

function awaitTask(label, steps) {
  queueTask('scripts', label, delayingLoad(steps));
}

// With nothing left to fetch, Chromium fires load in the same task as DOMContentLoaded.
function loadIfComplete() {
  if (stage !== 'awaiting resources' || pendingResources > 0) return;
  stage = 'loaded';
  const { Event } = require('web/event');
  setReadyState('complete');
  fire(globalThis, new Event('load'), document);
  if (require('web/listeners').listenersOf(globalThis, 'pageshow').length > 0) {
    const { PageTransitionEvent } = require('web/host-events');
    fire(globalThis, new PageTransitionEvent('pageshow', { bubbles: true, cancelable: true }), document);
  }
  binding.loaded();
}

function runDeferred() {
  if (stage !== 'deferring') return;
  while (deferred[0]?.isReady) scripts.execute(deferred.shift().record);
  if (deferred.length > 0) return;
  firePlain(document, 'DOMContentLoaded', { bubbles: true });
  stage = 'awaiting resources';
  loadIfComplete();
}

function defer(record) {
  const script = { record, isReady: false };
  deferred.push(script);
  const arrive = () => {
    script.isReady = true;
    runDeferred();
  };
  scripts.whenReady(record, arrive, 'deferred scripts');
}

// After a script Chromium's parser usually goes straight on, but it may let other tasks in, and does after 10 ms.
function runThenResume(run) {
  hasRunScript = true;
  run();
  queueUrgentTask('parser', 'parser', parse);
}

function runBlocking(record) {
  runThenResume(() => {
    writingPoint = { parent: record.parent };
    scripts.execute(record);
    writingPoint = null;
  });
}

// Says whether the parser has to stop for the script.
function prepare(record) {
  const kind = scripts.kindOf(record);
  if (kind === undefined || !tree.isConnected(record)) return false;
  const isExternal = record.attributes.has('src');
  const canWait = isExternal || kind === 'module';
  if (canWait && record.attributes.has('async')) {
    hasRunScript = true;
    scripts.whenReady(record, () => scripts.execute(record));
    return false;
  }
  if (kind === 'module' || (canWait && record.attributes.has('defer'))) {
    defer(record);
    return false;
  }
  if (isExternal && hasRunScript) scripts.whenReady(record, () => runBlocking(record), 'blocking scripts');
  else runBlocking(record);
  return true;
}

function parse() {
  for (let script = builder.buildToScript(); script !== null; script = builder.buildToScript()) {
    // Observers of the page hear of the new nodes before the script runs.
    runMicrotasks();
    if (prepare(script)) return;
  }
  runMicrotasks();
  setReadyState('interactive');
  stage = 'deferring';
  runDeferred();
}

function write(text) {
  const parent = writingPoint?.parent ?? document.body[slots];
  const parsed = markup.parseFragment(text, parent.name === 'head' ? 'body' : parent.name);
  for (const script of parsed.scripts) script.hasStarted = false;
  // Outside the parser, writing starts the page afresh.
  if (writingPoint === null) tree.replaceChildren(parent, parsed.fragment);
  else tree.insert(parent, parsed.fragment, null);
}

function deliverInput(input) {
  if (input.kind === 'click') runAsHost(() => require('web/input').click(input.selector));
  else if (input.kind === 'keystroke') runAsHost(() => require('web/keyboard').press(input));
  else binding.write(2, `The request ${input.method} ${input.path} reaches nothing: a page has no server.\n`);
}

function start() {
  require('web/window').setUp();
  binding.onInput(deliverInput);
  const { text } = binding.page();
  builder = new markup.TreeBuilder(document[slots], binding.parseHTML(text ?? ''));
  if (typeof text === 'string') {
    runAsHost(parse);
    return;
  }
  // A script without a page is taken to stand at the end of an empty body.
  builder.buildToScript();
  require('web/dom/selectors').missing.supply = (root, chain) => require('web/dom/stand-ins').supply(root, chain);
  runAsHost(() => runThenResume(scripts.runEntry));
}

module.exports = { start, write, fetchResource, awaitTask };
