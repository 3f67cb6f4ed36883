'use strict';

// The iterator behind setInterval of node:timers/promises. Ticks that nobody waits for are kept for later.

const { Promise } = require('core/promise');

module.exports = async function* setInterval(value, readSettings) {
  const { delay, signal, ref = true } = readSettings();
  const aborted = () => require('node/errors').abortError(signal.reason);
  let unread = 0;
  let wake;
  const onTick = () => {
    unread++;
    wake?.();
    wake = undefined;
  };
  const handle = binding.setTimer('setInterval', onTick, undefined, undefined, delay, true);
  const onAbort = () => {
    binding.cancel(handle);
    wake?.(Promise.reject(aborted()));
    wake = undefined;
  };
  binding.setRef(handle, ref);
  signal?.addEventListener('abort', onAbort, { once: true });
  try {
    while (!signal?.aborted) {
      if (unread === 0) await new Promise((resolve) => (wake = resolve));
      for (; unread > 0; unread--) yield value;
    }
    throw aborted();
  } finally {
    binding.cancel(handle);
    signal?.removeEventListener('abort', onAbort);
  }
};
