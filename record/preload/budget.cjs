// A stack costs about as much as a hundred awaits. So a short run gets one for everything, and a busy one gets samples.
'use strict';

const PROMISES = { burst: 4000, perMs: 0.5 };
const OTHERS = { burst: 500, perMs: 0.1 };
/** Samples come in runs of this many, because a chain of awaits means little with gaps in it. */
const RUN = 50;

/** @type {Map<string, { left: number, sinceMs: number }>} */
const accounts = new Map();

/**
 * Each kind of resource has an account of its own, so that a flood of ticks cannot hide where a socket was made.
 * @param {string} kind @param {number} nowMs @returns {boolean} whether a stack may be taken
 */
function spend(kind, nowMs) {
  const { burst, perMs } = kind === 'PROMISE' ? PROMISES : OTHERS;
  let account = accounts.get(kind);
  if (!account) {
    account = { left: burst, sinceMs: nowMs };
    accounts.set(kind, account);
  }
  const earned = (nowMs - account.sinceMs) * perMs;
  if (earned >= RUN) {
    account.left = Math.min(burst, account.left + Math.floor(earned));
    account.sinceMs = nowMs;
  }
  if (account.left === 0) return false;
  account.left--;
  return true;
}

module.exports = { spend };
