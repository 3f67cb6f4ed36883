'use strict';
// The on… properties of elements, the document and the window, and the attributes that set them.

const { defineHandlers, setHandler } = require('web/listeners');

const COMMON_TYPES = [
  'abort animationend animationstart auxclick beforeinput beforetoggle blur cancel change click close contextmenu',
  'copy cut dblclick drag dragend dragenter dragleave dragover dragstart drop ended error focus input invalid',
  'keydown keypress keyup load mousedown mouseenter mouseleave mousemove mouseout mouseover mouseup paste pause',
  'play pointercancel pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerup reset',
  'resize scroll select submit toggle transitionend wheel',
].flatMap((line) => line.split(' '));

const WINDOW_TYPES = [
  'beforeunload hashchange message messageerror offline online pagehide pageshow popstate rejectionhandled storage',
  'unhandledrejection unload',
].flatMap((line) => line.split(' '));

// On <body> these are the window's handlers too: <body onload="…">.
const BODY_TYPES = [...WINDOW_TYPES, 'blur', 'error', 'focus', 'load', 'resize', 'scroll'];

const theWindow = () => globalThis;

const commonHandlers = {};
defineHandlers(commonHandlers, COMMON_TYPES, (self) => self ?? globalThis);
const COMMON_DESCRIPTORS = Object.getOwnPropertyDescriptors(commonHandlers);

function addCommonHandlers(object) {
  Object.defineProperties(object, COMMON_DESCRIPTORS);
}

function addWindowHandlers(object) {
  defineHandlers(object, object === globalThis ? WINDOW_TYPES : BODY_TYPES, theWindow);
}

function setFromAttribute(record, name, text) {
  const type = name.slice('on'.length);
  const target = record.name === 'body' && BODY_TYPES.includes(type) ? globalThis : record.node;
  const compile = () => require('web/scripts').compileHandler(record, name, text);
  setHandler(target, type, null, text === null ? undefined : compile);
}

module.exports = { addCommonHandlers, addWindowHandlers, setFromAttribute };
