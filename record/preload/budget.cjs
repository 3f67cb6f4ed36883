// A stack costs about as much as a hundred awaits. So a short run gets one for everything, and a busy one gets samples.
'use strict';

/** The promises of a server's requests have an allowance of their own, since one request is much like the next. */
const ALLOWANCES = { PROMISE: { burst: 4000, perMs: 0.5 }, served: { burst: 600, perMs: 0.5 } };
const OTHERS = { burst: 300, perMs: 0.03 };
/** Samples come in runs, one in each such time, because a chain of awaits means little with gaps in it. */
const RUN_MS = 100;

/** @type {Map<string, { left: number, sinceMs: number }>} */
const accounts = new Map();

/**
 * Each kind of resource has an account of its own, so that a flood of ticks cannot hide where a socket was made.
 * @param {string} kind @param {number} nowMs @returns {boolean} whether a stack may be taken
 */
function spend(kind, nowMs) {
  const { burst, perMs } = ALLOWANCES[kind] ?? OTHERS;
  let account = accounts.get(kind);
  if (!account) {
    account = { left: burst, sinceMs: nowMs };
    accounts.set(kind, account);
  }
  if (nowMs - account.sinceMs >= RUN_MS) {
    account.left = Math.min(burst, account.left + Math.floor((nowMs - account.sinceMs) * perMs));
    account.sinceMs = nowMs;
  }
  if (account.left === 0) return false;
  account.left--;
  return true;
}

module.exports = { spend };
