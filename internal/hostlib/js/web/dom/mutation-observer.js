'use strict';
// MutationObserver. One microtask delivers to every observer, in the order in which they were made.

const idl = require('web/idl');
const { runCallback } = require('web/callbacks');
const { recordOf } = require('web/dom/node');
const { fixedList } = require('web/dom/collections');
const tree = require('web/dom/tree');

const { slots } = idl;

let observersMade = 0;
let isDeliveryQueued = false;
const pendingObservers = new Set();

class MutationRecord {
  constructor(target, type, details, oldValue) {
    this[slots] = {
      type,
      target: target.node,
      addedNodes: fixedList(details.added ?? []),
      removedNodes: fixedList(details.removed ?? []),
      previousSibling: tree.nodeOf(details.previous),
      nextSibling: tree.nodeOf(details.next),
      attributeName: details.name ?? null,
      attributeNamespace: null,
      oldValue,
    };
  }
}

function unregister(observer, isUnwanted) {
  const state = observer[slots];
  for (const registration of state.registrations.filter(isUnwanted)) {
    const { record } = registration;
    record.registrations = record.registrations.filter((each) => each !== registration);
  }
  state.registrations = state.registrations.filter((registration) => !isUnwanted(registration));
}

// A transient registration goes on watching a removed subtree until the next delivery.
function register(observer, record, options, isTransient) {
  const registration = { observer, record, options, isTransient };
  record.registrations = [...(record.registrations ?? []), registration];
  observer[slots].registrations.push(registration);
}

function deliver() {
  isDeliveryQueued = false;
  const observers = Array.from(pendingObservers).sort((a, b) => a[slots].age - b[slots].age);
  pendingObservers.clear();
  for (const observer of observers) {
    const records = observer.takeRecords();
    unregister(observer, (registration) => registration.isTransient);
    if (records.length > 0) runCallback(() => observer[slots].callback.call(observer, records, observer));
  }
}

function queueDelivery(observer) {
  pendingObservers.add(observer);
  if (isDeliveryQueued) return;
  isDeliveryQueued = true;
  binding.queueMicrotask('MutationObserver', deliver);
}

function wants(options, type, name) {
  if (!options[type]) return false;
  return type !== 'attributes' || options.attributeFilter === undefined || options.attributeFilter.includes(name);
}

function noteMutation(target, type, details) {
  const wantsOldValue = new Map();
  for (let record = target; record !== null; record = record.parent) {
    for (const { observer, options } of record.registrations ?? []) {
      if (record !== target && !options.subtree) continue;
      if (type === 'childList' && options.subtree && details.removed.length > 0) {
        for (const removed of details.removed) register(observer, removed, options, true);
        queueDelivery(observer);
      }
      if (!wants(options, type, details.name)) continue;
      const wantsOld = type === 'attributes' ? options.attributeOldValue : options.characterDataOldValue;
      wantsOldValue.set(observer, wantsOldValue.get(observer) || wantsOld);
    }
  }
  for (const [observer, wantsOld] of wantsOldValue) {
    const oldValue = wantsOld ? (details.oldValue ?? null) : null;
    observer[slots].records.push(new MutationRecord(target, type, details, oldValue));
    queueDelivery(observer);
  }
}

function readOptions(given) {
  const { childList, subtree, attributeOldValue, characterDataOldValue } = given;
  const attributeFilter = given.attributeFilter === undefined ? undefined : Array.from(given.attributeFilter);
  const attributes = given.attributes ?? (attributeOldValue !== undefined || attributeFilter !== undefined);
  const characterData = given.characterData ?? characterDataOldValue !== undefined;

  let reason;
  if (attributeOldValue && !attributes) {
    reason = "may only set 'attributeOldValue' to true when 'attributes' is true or not present.";
  } else if (attributeFilter !== undefined && !attributes) {
    reason = "may only set 'attributeFilter' when 'attributes' is true or not present.";
  } else if (characterDataOldValue && !characterData) {
    reason = "may only set 'characterDataOldValue' to true when 'characterData' is true or not present.";
  } else if (!childList && !attributes && !characterData) {
    reason = "must set at least one of 'attributes', 'characterData', or 'childList' to true.";
  }
  if (reason !== undefined)
    throw new TypeError(idl.failure('MutationObserver.observe', `The options object ${reason}`));
  return { childList, subtree, attributes, attributeFilter, attributeOldValue, characterData, characterDataOldValue };
}

class MutationObserver {
  constructor(callback) {
    idl.requireArguments('MutationObserver', arguments.length, 'callback');
    if (typeof callback !== 'function') throw idl.wrongType('MutationObserver', 1, 'Function');
    this[slots] = { callback, age: observersMade++, records: [], registrations: [] };
    tree.changes.notify = noteMutation;
  }

  observe(target, options = {}) {
    const record = recordOf(target, 'MutationObserver.observe', 1);
    const checked = readOptions(options);
    unregister(this, (registration) => registration.record === record);
    register(this, record, checked, false);
  }

  disconnect() {
    unregister(this, () => true);
    this[slots].records = [];
  }

  takeRecords() {
    return this[slots].records.splice(0);
  }
}

idl.exposeSlots(MutationRecord, [
  'type',
  'target',
  'addedNodes',
  'removedNodes',
  'previousSibling',
  'nextSibling',
  'attributeName',
  'attributeNamespace',
  'oldValue',
]);
idl.describeClass(MutationRecord);
idl.describeClass(MutationObserver);

module.exports = { MutationObserver, MutationRecord };
