'use strict';

const idl = require('web/idl');
const { EventTarget } = require('web/event-target');
const { defineHandlers } = require('web/listeners');

const { slots, isBrowser, hostKey, domError } = idl;

function abortReason(reason) {
  if (reason !== undefined) return reason;
  return domError('AbortError', isBrowser ? 'signal is aborted without reason' : 'This operation was aborted');
}

// Every signal that follows this one is marked before the first listener runs.
function signalAbort(signal, reason) {
  if (signal[slots].aborted) return;
  const signals = [signal, ...signal[slots].followers.filter((each) => !each[slots].aborted)];
  for (const each of signals) {
    each[slots].aborted = true;
    each[slots].reason = reason;
  }
  for (const each of signals) {
    for (const steps of each[slots].abortSteps.splice(0)) steps(reason);
    require('web/dispatch').firePlain(each, 'abort');
  }
}

// Runs the host's own steps when the signal aborts, ahead of its listeners.
function whenAborted(signal, steps) {
  signal[slots].abortSteps.push(steps);
}

function abortAfter(signal, delay) {
  if (isBrowser) {
    if (!(delay >= 0 && Number.isFinite(Number(delay)))) {
      throw new TypeError(idl.failure('AbortSignal.timeout', "Value is outside the 'unsigned long long' value range."));
    }
    const expire = () => signalAbort(signal, domError('TimeoutError', 'signal timed out'));
    require('web/tasks').queueTimerTask('AbortSignal.timeout', Math.trunc(delay), expire);
    return;
  }
  require('node/validate').validateInteger(delay, 'delay', 0, 2 ** 32 - 1);
  const expire = () => signalAbort(signal, domError('TimeoutError', 'The operation was aborted due to timeout'));
  setTimeout(expire, delay).unref();
}

class AbortSignal extends EventTarget {
  constructor(key) {
    idl.requireHostKey('AbortSignal', key);
    super();
    // A signal made by any() follows the original signals directly, however deeply any() is nested.
    this[slots] = { aborted: false, reason: undefined, abortSteps: [], followers: [], sources: [this] };
  }

  throwIfAborted() {
    if (this[slots].aborted) throw this[slots].reason;
  }

  static abort(reason) {
    const signal = new AbortSignal(hostKey);
    signalAbort(signal, abortReason(reason));
    return signal;
  }

  static timeout(delay) {
    const signal = new AbortSignal(hostKey);
    abortAfter(signal, delay);
    return signal;
  }

  static any(iterable) {
    const place = 'AbortSignal.any';
    if (typeof iterable?.[Symbol.iterator] !== 'function') throw idl.wrongType(place, 1, 'Array', 'signals', iterable);
    const signals = Array.from(iterable);
    signals.forEach((each, index) => {
      if (!(each instanceof AbortSignal)) throw idl.wrongType(place, 1, 'AbortSignal', `signals[${index}]`, each);
    });
    const aborted = signals.find((each) => each.aborted);
    if (aborted !== undefined) return AbortSignal.abort(aborted.reason);

    const signal = new AbortSignal(hostKey);
    signal[slots].sources = Array.from(new Set(signals.flatMap((each) => each[slots].sources)));
    for (const source of signal[slots].sources) source[slots].followers.push(signal);
    return signal;
  }
}

idl.exposeSlots(AbortSignal, ['aborted', 'reason']);
idl.describeClass(AbortSignal, ['aborted']);
defineHandlers(AbortSignal.prototype, ['abort']);

class AbortController {
  constructor() {
    this[slots] = { signal: new AbortSignal(hostKey) };
  }

  abort(reason) {
    signalAbort(this[slots].signal, abortReason(reason));
  }
}

idl.exposeSlots(AbortController, ['signal']);
idl.describeClass(AbortController, ['signal']);

module.exports = { AbortController, AbortSignal, whenAborted };
