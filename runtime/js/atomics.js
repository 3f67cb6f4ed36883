'use strict';
// Shared memory with a single thread, which programs use to sleep: Atomics.wait(array, 0, 0, ms).

class SharedArrayBuffer extends ArrayBuffer {}
require('node/lacking').lackingValues(SharedArrayBuffer.prototype, 'SharedArrayBuffer.prototype', 'grow growable');
Object.defineProperty(SharedArrayBuffer.prototype, Symbol.toStringTag, { value: 'SharedArrayBuffer' });

/** Makes an operation that stores what combine gives, and returns the old value. */
function updating(combine) {
  return (array, index, ...operands) => {
    const old = array[index];
    array[index] = combine(old, ...operands);
    return old;
  };
}

const Atomics = {
  add: updating((old, value) => old + value),
  sub: updating((old, value) => old - value),
  and: updating((old, value) => old & value),
  or: updating((old, value) => old | value),
  xor: updating((old, value) => old ^ value),
  exchange: updating((old, value) => value),
  compareExchange: updating((old, expected, value) => (old === expected ? value : old)),
  load: (array, index) => array[index],
  store: (array, index, value) => (array[index] = value),
  notify: () => 0,
  pause() {},
  wait(array, index, expected, timeout = Infinity) {
    if (binding.isBrowser()) throw new TypeError('Atomics.wait cannot be called in this context');
    if (array[index] !== expected) return 'not-equal';
    if (!Number.isFinite(Number(timeout))) throw require('node/errors').unsupported('Atomics.wait without a timeout');
    binding.block('Atomics.wait', Math.max(0, timeout));
    return 'timed-out';
  },
  ...require('node/lacking').lacking('Atomics', 'waitAsync isLockFree'),
  [Symbol.toStringTag]: 'Atomics',
};

module.exports = { SharedArrayBuffer, Atomics };
