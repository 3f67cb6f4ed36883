'use strict';

// The clocks of Node's process object, all on virtual time.

const NANOSECONDS = 1e9;

// A real hrtime counts from long before the program, so a first reading is never 0.
const STARTED_AT = 1000 * NANOSECONDS;

const nanoseconds = () => STARTED_AT + Math.round(binding.now() * 1e6);

function hrtime(since) {
  if (since !== undefined) {
    require('node/validate').validateArray(since, 'time');
    if (since.length !== 2) throw require('node/errors').outOfRange('time', '2', since.length);
  }
  const elapsed = nanoseconds() - (since === undefined ? 0 : since[0] * NANOSECONDS + since[1]);
  return [Math.floor(elapsed / NANOSECONDS), elapsed % NANOSECONDS];
}

hrtime.bigint = () => BigInt(nanoseconds());

function uptime() {
  return binding.now() / 1000;
}

function cpuUsage(since) {
  return { user: Math.round(binding.now() * 1000) - (since?.user ?? 0), system: 0 };
}

module.exports = { hrtime, uptime, cpuUsage };
