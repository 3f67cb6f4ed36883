// Tells which request or test the running code belongs to. node:test's tests are resources, which the tracker sees itself.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const vm = require('node:vm');
const { spy, subscribe } = require('./log.cjs');
const { noteJob, on, state } = require('./tracker.cjs');

/** @typedef {import('./work.cjs').Group} Group */

/** @type {((group: Group, path: string) => void)[]} */
const onRequest = [];

// Since Node 24 this follows promises at no cost. Before, it needs hooks, so the tracker never goes light there.
const isStorageFree =
  Number.parseInt(process.versions.node, 10) >= 24 && !process.execArgv.includes('--no-async-context-frame');
const storage = isStorageFree ? new AsyncLocalStorage() : undefined;

/** @returns {Group | undefined} */
const currentGroup = () => (state.isLight ? storage?.getStore() : undefined) ?? state.current.group;

subscribe('http.server.request.start', (/** @type {any} */ { request, socket }) => {
  // The query string often holds a token, so it is never logged.
  const name = `${request.method} ${request.url.split('?', 1)[0].slice(0, 200)}`;
  /** @type {Group} */
  const group = { kind: 'request', source: { name, socket } };
  state.current.group = group;
  state.current.forgetHeir();
  noteJob();
  storage?.enterWith(group);
  if (storage) state.requests++;
  for (const listener of onRequest) listener(group, request.url);
});

// Jest runs each file in a context of its own.
const JEST_STATE = Symbol.for('$$jest-matchers-object');
/** @type {WeakRef<any> | undefined} */
let sandbox;
spy(vm, 'createContext', (_args, context) => {
  if (process.env.JEST_WORKER_ID) sandbox = new WeakRef(context);
});

/** @type {Group | undefined} */
let test;

on.runnersTest = () => {
  if (state.current.group?.kind === 'request') return undefined;
  const task = globalThis.__vitest_worker__?.current;
  const name = task?.type === 'test' ? task.name : sandbox?.deref()?.[JEST_STATE]?.state.currentTestName;
  if (name !== test?.source.name) test = name ? { kind: 'test', source: { name } } : undefined;
  return test;
};

module.exports = { currentGroup, onRequest };
