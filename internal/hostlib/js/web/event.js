'use strict';

const { slots, isBrowser, failure, requireArguments, exposeSlots, defineConstants, describeClass } = require('web/idl');

const NONE = 0;
const SHOWN = ['type', 'defaultPrevented', 'cancelable', 'timeStamp'];

class Event {
  constructor(type, init) {
    requireArguments('Event', arguments.length, 'type');
    if (init !== undefined && init !== null && typeof init !== 'object') {
      if (isBrowser) throw new TypeError(failure('Event', "The provided value is not of type 'EventInit'."));
      throw require('node/errors').invalidArgType('options', 'object', init);
    }
    this[slots] = {
      type: `${type}`,
      bubbles: Boolean(init?.bubbles),
      cancelable: Boolean(init?.cancelable),
      composed: Boolean(init?.composed),
      timeStamp: binding.now(),
      isTrusted: false,
      defaultPrevented: false,
      target: null,
      currentTarget: null,
      eventPhase: NONE,
      path: [],
      isStopped: false,
      isStoppedAtOnce: false,
      isPassive: false,
    };
  }

  get srcElement() {
    return this[slots].target;
  }

  get returnValue() {
    return !this[slots].defaultPrevented;
  }

  set returnValue(value) {
    if (!value) this.preventDefault();
  }

  get cancelBubble() {
    return this[slots].isStopped;
  }

  set cancelBubble(value) {
    if (value) this[slots].isStopped = true;
  }

  composedPath() {
    return this[slots].path.slice();
  }

  preventDefault() {
    const state = this[slots];
    if (state.cancelable && !state.isPassive) state.defaultPrevented = true;
  }

  stopPropagation() {
    this[slots].isStopped = true;
  }

  stopImmediatePropagation() {
    this[slots].isStopped = true;
    this[slots].isStoppedAtOnce = true;
  }

  initEvent(type, bubbles, cancelable) {
    requireArguments('Event.initEvent', arguments.length, 'type');
    const state = this[slots];
    if (state.eventPhase !== NONE) return;
    state.type = `${type}`;
    state.bubbles = Boolean(bubbles);
    state.cancelable = Boolean(cancelable);
    Object.assign(state, { defaultPrevented: false, isStopped: false, isStoppedAtOnce: false });
  }
}

exposeSlots(Event, [...SHOWN, 'bubbles', 'composed', 'isTrusted', 'target', 'currentTarget', 'eventPhase']);
defineConstants(Event, { NONE, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });
describeClass(Event, SHOWN);

// Makes a subclass whose extra properties come from its init object, or else from `defaults`.
function defineEventClass(name, Base, defaults) {
  const keys = Object.keys(defaults);
  const Class = class extends Base {
    constructor(type, init) {
      requireArguments(name, arguments.length, 'type');
      super(type, init);
      for (const key of keys) {
        const value = init?.[key];
        this[slots][key] = value === undefined ? defaults[key] : value;
      }
    }
  };
  Object.defineProperty(Class, 'name', { value: name });
  exposeSlots(Class, keys);
  describeClass(Class, SHOWN);
  return Class;
}

const CustomEvent = defineEventClass('CustomEvent', Event, { detail: null });

CustomEvent.prototype.initCustomEvent = function initCustomEvent(type, bubbles, cancelable, detail = null) {
  requireArguments('CustomEvent.initCustomEvent', arguments.length, 'type');
  this.initEvent(type, bubbles, cancelable);
  this[slots].detail = detail;
};

module.exports = { Event, CustomEvent, defineEventClass };
