'use strict';
// Animation frames and idle callbacks. Each kind counts its IDs from 1.

const { slots, requireArguments, wrongType, exposeSlots, describeClass } = require('web/idl');

const LONGEST_IDLE_PERIOD = 50;

const frameHandles = [undefined];
const idleHandles = [[]];

// The callbacks that were waiting when a frame began all get its time.
let nextFrame = { time: undefined, hasBegun: false };
let lastFrameTime = -1;

function requestAnimationFrame(callback) {
  requireArguments('Window.requestAnimationFrame', arguments.length, 'callback');
  if (typeof callback !== 'function') throw wrongType('Window.requestAnimationFrame', 1, 'Function');
  if (nextFrame.hasBegun) nextFrame = { time: undefined, hasBegun: false };
  const frame = nextFrame;
  const draw = () => {
    if (!frame.hasBegun) {
      lastFrameTime = Math.max(binding.now(), lastFrameTime + 1);
      frame.time = lastFrameTime;
      frame.hasBegun = true;
    }
    callback(frame.time);
  };
  return frameHandles.push(binding.requestFrame('requestAnimationFrame', draw, [], undefined, callback)) - 1;
}

function cancelAnimationFrame(id) {
  binding.cancel(frameHandles[id | 0]);
}

class IdleDeadline {
  constructor(didTimeout) {
    this[slots] = { didTimeout, end: binding.now() + LONGEST_IDLE_PERIOD };
  }

  timeRemaining() {
    return this.didTimeout ? 0 : Math.max(0, this[slots].end - binding.now());
  }
}

exposeSlots(IdleDeadline, ['didTimeout']);
describeClass(IdleDeadline);

function requestIdleCallback(callback, options = undefined) {
  if (typeof callback !== 'function') throw wrongType('Window.requestIdleCallback', 1, 'Function');
  const id = idleHandles.length;
  const run = (didTimeout) => {
    cancelIdleCallback(id);
    callback(new IdleDeadline(didTimeout));
  };
  const handles = [binding.requestIdle('requestIdleCallback', run, [false], undefined, callback)];
  const timeout = Number(options?.timeout);
  if (timeout > 0)
    handles.push(binding.setTimer('requestIdleCallback timeout', run, [true], undefined, timeout, false));
  idleHandles.push(handles);
  return id;
}

function cancelIdleCallback(id) {
  for (const handle of idleHandles[id | 0] ?? []) binding.cancel(handle);
}

module.exports = { requestAnimationFrame, cancelAnimationFrame, requestIdleCallback, cancelIdleCallback, IdleDeadline };
