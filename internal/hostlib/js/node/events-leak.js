'use strict';
// The warning that Node gives when one event has suspiciously many listeners.

const limits = new WeakMap();
const warnedTargets = new WeakSet();

function warn(kind, owner, name, count, limit, advice) {
  const shown = kind === 'EventEmitter' ? require('node/inspect')(owner, { depth: -1 }) : owner.constructor.name;
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(name)} listeners added to ${shown}. ` +
      `MaxListeners is ${limit}. Use ${advice}.setMaxListeners() to increase limit`,
  );
  warning.name = 'MaxListenersExceededWarning';
  warning[kind === 'EventEmitter' ? 'emitter' : 'target'] = owner;
  warning.type = name;
  warning.count = count;
  process.emitWarning(warning);
}

exports.warnOfEmitterLeak = (emitter, name, count, limit) => {
  warn('EventEmitter', emitter, name, count, limit, 'emitter');
};

exports.limitOfTarget = (target) => {
  if (limits.has(target)) return limits.get(target);
  return target instanceof require('web/abort').AbortSignal ? 0 : require('node/events').defaultMaxListeners;
};

exports.setLimitOfTarget = (target, limit) => {
  limits.set(target, limit);
  warnedTargets.delete(target);
};

exports.checkTargetForLeak = (target, type, count) => {
  const limit = exports.limitOfTarget(target);
  if (limit === 0 || count <= limit || warnedTargets.has(target)) return;
  warnedTargets.add(target);
  warn('EventTarget', target, type, count, limit, 'events');
};
