'use strict';
// The kinds of event that report on what the user does.

const { Event, defineEventClass } = require('web/event');
const { defineAccessor } = require('web/idl');

const MODIFIERS = { ctrlKey: false, shiftKey: false, altKey: false, metaKey: false };
const MODIFIER_OF_KEY = { Control: 'ctrlKey', Shift: 'shiftKey', Alt: 'altKey', Meta: 'metaKey' };
const POINT = { screenX: 0, screenY: 0, clientX: 0, clientY: 0, movementX: 0, movementY: 0 };

function define(name, Base, defaults) {
  exports[name] = defineEventClass(name, Base, defaults);
  return exports[name];
}

const UIEvent = define('UIEvent', Event, { view: null, detail: 0 });
const MouseEvent = define('MouseEvent', UIEvent, {
  ...MODIFIERS,
  ...POINT,
  button: 0,
  buttons: 0,
  relatedTarget: null,
});
const KeyboardEvent = define('KeyboardEvent', UIEvent, {
  ...MODIFIERS,
  key: '',
  code: '',
  keyCode: 0,
  charCode: 0,
  location: 0,
  repeat: false,
  isComposing: false,
});
define('PointerEvent', MouseEvent, {
  pointerId: 0,
  pointerType: '',
  isPrimary: false,
  width: 1,
  height: 1,
  pressure: 0,
});
define('WheelEvent', MouseEvent, { deltaX: 0, deltaY: 0, deltaZ: 0, deltaMode: 0 });
define('FocusEvent', UIEvent, { relatedTarget: null });
define('InputEvent', UIEvent, { data: null, inputType: '', isComposing: false });
define('SubmitEvent', Event, { submitter: null });
define('ToggleEvent', Event, { oldState: '', newState: '' });

// Nothing is laid out or scrolled, so every frame of reference has the same origin.
function aliasCoordinate(names, source) {
  for (const name of names) {
    defineAccessor(MouseEvent.prototype, name, function get() {
      return this[source];
    });
  }
}

aliasCoordinate(['x', 'pageX'], 'clientX');
aliasCoordinate(['y', 'pageY'], 'clientY');
for (const axis of ['X', 'Y']) {
  defineAccessor(MouseEvent.prototype, `offset${axis}`, function get() {
    const note = `offset${axis} is client${axis} in a trace, which lays nothing out.`;
    return binding.simulated(note, this[`client${axis}`]);
  });
}

defineAccessor(UIEvent.prototype, 'which', function get() {
  return this instanceof MouseEvent ? this.button + 1 : (this.keyCode ?? 0);
});

function getModifierState(key) {
  return this[MODIFIER_OF_KEY[key]] === true;
}

MouseEvent.prototype.getModifierState = getModifierState;
KeyboardEvent.prototype.getModifierState = getModifierState;
