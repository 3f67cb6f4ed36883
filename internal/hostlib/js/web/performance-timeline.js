'use strict';
// Marks, measures and PerformanceObserver.

const idl = require('web/idl');

const { slots, isBrowser, hostKey } = idl;
const FIELDS = ['name', 'entryType', 'startTime', 'duration', 'detail'];
const ENTRY_TYPES = Object.freeze(isBrowser ? ['mark', 'measure'] : ['function', 'mark', 'measure']);

class PerformanceEntry {
  constructor(key, entryType, name, startTime, duration, detail) {
    idl.requireHostKey('PerformanceEntry', key);
    const copy = detail === undefined ? null : require('web/structured-clone').structuredClone(detail);
    this[slots] = { name: `${name}`, entryType, startTime, duration, detail: copy };
  }

  toJSON() {
    return { ...this[slots] };
  }
}

class PerformanceMark extends PerformanceEntry {
  constructor(name, options) {
    super(hostKey, 'mark', name, options?.startTime ?? binding.now(), 0, options?.detail);
  }
}

class PerformanceMeasure extends PerformanceEntry {}

idl.exposeSlots(PerformanceEntry, FIELDS);
for (const Class of [PerformanceEntry, PerformanceMark, PerformanceMeasure]) idl.describeClass(Class, FIELDS);

class PerformanceObserverEntryList {
  constructor(list) {
    this[slots] = { list };
  }

  getEntries() {
    return this[slots].list.slice().sort((a, b) => a.startTime - b.startTime);
  }

  getEntriesByType(type) {
    return this.getEntries().filter((entry) => entry.entryType === type);
  }

  getEntriesByName(name, type) {
    return (type === undefined ? this.getEntries() : this.getEntriesByType(type)).filter(
      (entry) => entry.name === name,
    );
  }
}

const entries = new PerformanceObserverEntryList([]);
const observers = new Set();
let isDeliveryQueued = false;

function deliver() {
  isDeliveryQueued = false;
  for (const observer of Array.from(observers)) {
    const records = observer.takeRecords();
    if (records.length === 0) continue;
    const notify = () => observer[slots].callback.call(observer, new PerformanceObserverEntryList(records), observer);
    if (isBrowser) require('web/callbacks').runCallback(notify);
    else notify();
  }
}

function offer(observer, entry) {
  if (!observer[slots].types.includes(entry.entryType)) return;
  observer[slots].records.push(entry);
  if (isDeliveryQueued) return;
  isDeliveryQueued = true;
  if (isBrowser) require('web/tasks').queueTask('performance', 'PerformanceObserver', deliver);
  else setImmediate(deliver);
}

class PerformanceObserver {
  static supportedEntryTypes = ENTRY_TYPES;

  constructor(callback) {
    if (typeof callback !== 'function') throw idl.wrongType('PerformanceObserver', 1, 'Function', 'callback', callback);
    this[slots] = { callback, types: [], records: [] };
  }

  observe({ entryTypes, type, buffered } = {}) {
    const types = entryTypes ?? [...this[slots].types, type];
    const lacking = types.find((each) => !ENTRY_TYPES.includes(each));
    if (types.includes(undefined)) throw new TypeError('observe() needs either entryTypes or type');
    if (lacking !== undefined) throw idl.unsupported(`PerformanceObserver for '${lacking}' entries`);
    this[slots].types = types;
    observers.add(this);
    if (buffered) entries.getEntriesByType(type).forEach((entry) => offer(this, entry));
  }

  disconnect() {
    observers.delete(this);
    this[slots].types = [];
    this[slots].records = [];
  }

  takeRecords() {
    return this[slots].records.splice(0);
  }
}

function record(entry) {
  entries[slots].list.push(entry);
  for (const observer of observers) offer(observer, entry);
  return entry;
}

// Only observers hear of a call that Node's timerify has measured.
function recordCall(name, startTime, duration, args) {
  const entry = new PerformanceEntry(hostKey, 'function', name, startTime, duration);
  entry[slots].detail = args;
  for (const observer of observers) offer(observer, entry);
}

function mark(name, options) {
  return record(new PerformanceMark(name, options));
}

function timeOf(markOrTime) {
  if (typeof markOrTime !== 'string') return markOrTime;
  const marks = entries[slots].list.filter((entry) => entry.entryType === 'mark' && entry.name === markOrTime);
  if (marks.length > 0) return marks[marks.length - 1].startTime;
  const nodeReason = `The "${markOrTime}" performance mark has not been set`;
  const message = idl.worded('Performance.measure', `The mark '${markOrTime}' does not exist.`, nodeReason);
  throw idl.domError('SyntaxError', message);
}

function measure(name, startOrOptions, endMark) {
  const options = typeof startOrOptions === 'object' ? { ...startOrOptions } : { start: startOrOptions };
  const { duration, detail } = options;
  let start = timeOf(options.start);
  let end = timeOf(endMark ?? options.end);
  if (duration !== undefined && start === undefined && end !== undefined) start = end - duration;
  if (duration !== undefined && start !== undefined) end ??= start + duration;
  start ??= 0;
  end ??= binding.now();
  return record(new PerformanceMeasure(hostKey, 'measure', name, start, end - start, detail));
}

function clear(type, name) {
  const isKept = (entry) => entry.entryType !== type || (name !== undefined && entry.name !== name);
  entries[slots].list = entries[slots].list.filter(isKept);
}

module.exports = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
  entries,
  mark,
  measure,
  recordCall,
  clear,
};
