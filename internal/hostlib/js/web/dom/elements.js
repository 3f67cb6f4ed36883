'use strict';
// Which class each tag has. Most add nothing but a name and a few reflected attributes, and are made on first use.

const { slots, hostKey, describeClass, defineAccessor, defineLacking, unsupported } = require('web/idl');
const { HTMLElement } = require('web/dom/html-element');
const { setAttribute, reflectStrings, reflectFlags, reflectNumbers } = require('web/dom/attributes');

const USUAL_FRAME_LOAD_MS = 50;

const CONTROLS = 'web/dom/controls';
const SPECIAL = 'web/dom/special-elements';
const SELECTION = 'setSelectionRange setRangeText';
const MEDIA = { strings: ['src'], flags: ['controls', 'loop'], lacking: ['play()', 'pause()', 'load()'] };

// An empty frame loads as it is inserted. Another loads at any time, and the trace says that its page did not run.
function addFrameLoading(prototype) {
  const { onConnected } = require('web/dom/tree');
  prototype[onConnected] = function load() {
    HTMLElement.prototype[onConnected].call(this);
    const loaded = () => require('web/dispatch').fire(this, new (require('web/event').Event)('load'));
    if (this.srcdoc === '' && ['', 'about:blank'].includes(this.src)) return loaded();
    unsupported('The page inside an iframe');
    return binding.io('iframe load', loaded, USUAL_FRAME_LOAD_MS);
  };
}

// By the name between HTML and Element. `module` holds a class that has behaviour of its own.
const INTERFACES = {
  Anchor: { tags: ['a'], module: SPECIAL },
  Audio: { tags: ['audio'], ...MEDIA },
  Body: { tags: ['body'], addMembers: (prototype) => require('web/dom/handlers').addWindowHandlers(prototype) },
  BR: { tags: ['br'] },
  Button: { tags: ['button'], module: CONTROLS },
  Canvas: {
    tags: ['canvas'],
    numbers: { width: 300, height: 150 },
    lacking: ['getContext()', 'toDataURL()', 'toBlob()'],
  },
  Details: { tags: ['details'], module: SPECIAL },
  Dialog: { tags: ['dialog'], module: SPECIAL },
  Div: { tags: ['div'] },
  FieldSet: { tags: ['fieldset'], strings: ['name'], flags: ['disabled'] },
  Form: { tags: ['form'], module: 'web/dom/form' },
  Head: { tags: ['head'] },
  Heading: { tags: ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'] },
  Html: { tags: ['html'] },
  IFrame: { tags: ['iframe'], strings: ['src', 'srcdoc', 'name'], lacking: ['contentWindow', 'contentDocument'], addMembers: addFrameLoading },
  Image: { tags: ['img'], module: SPECIAL, probed: 'decode naturalWidth naturalHeight' },
  Input: { tags: ['input'], module: CONTROLS, probed: `${SELECTION} files showPicker stepUp stepDown` },
  Label: { tags: ['label'], module: CONTROLS },
  LI: { tags: ['li'] },
  Link: { tags: ['link'], strings: ['href', 'rel'] },
  Meta: { tags: ['meta'], strings: ['name', 'content'] },
  OList: { tags: ['ol'] },
  Option: { tags: ['option'], module: 'web/dom/select' },
  Output: { tags: ['output'], module: CONTROLS },
  Paragraph: { tags: ['p'] },
  Pre: { tags: ['pre'] },
  Progress: { tags: ['progress'], numbers: { value: 0, max: 1 } },
  Script: { tags: ['script'], module: SPECIAL },
  Select: { tags: ['select'], module: 'web/dom/select' },
  Span: { tags: ['span'] },
  Style: { tags: ['style'], lacking: ['sheet'] },
  Table: { tags: ['table'], lacking: ['rows', 'tBodies', 'tHead', 'insertRow()', 'deleteRow()', 'createTHead()', 'createTBody()'] },
  TableCell: { tags: ['td', 'th'] },
  TableRow: { tags: ['tr'], lacking: ['cells', 'insertCell()', 'deleteCell()'] },
  TableSection: { tags: ['thead', 'tbody', 'tfoot'], lacking: ['rows', 'insertRow()', 'deleteRow()'] },
  Template: { tags: ['template'], module: SPECIAL },
  TextArea: { tags: ['textarea'], module: CONTROLS, probed: SELECTION },
  Title: { tags: ['title'] },
  UList: { tags: ['ul'] },
  Video: { tags: ['video'], ...MEDIA },
};

const interfaceOfTag = new Map();

function makeClass(name, row) {
  if (row.module !== undefined) {
    if (row.probed) require('node/lacking').lackingValues(require(row.module)[name].prototype, name, row.probed);
    return require(row.module)[name];
  }
  const Class = class extends HTMLElement {};
  Object.defineProperty(Class, 'name', { value: name });
  reflectStrings(Class, row.strings ?? []);
  reflectFlags(Class, row.flags ?? []);
  reflectNumbers(Class, row.numbers ?? {});
  defineLacking(Class.prototype, name, row.lacking ?? []);
  row.addMembers?.(Class.prototype);
  describeClass(Class);
  return Class;
}

for (const [shortName, row] of Object.entries(INTERFACES)) {
  const name = `HTML${shortName}Element`;
  defineAccessor(exports, name, () => (row.Class ??= makeClass(name, row)));
  for (const tag of row.tags) interfaceOfTag.set(tag, name);
}

// Gives the new element's record. `origin` says where in the page's text the element was written.
exports.createElement = (tag, attributes = [], namespace = '', origin = undefined) => {
  const Class = namespace === '' && interfaceOfTag.has(tag) ? exports[interfaceOfTag.get(tag)] : HTMLElement;
  const record = new Class(hostKey, tag, namespace)[slots];
  record.origin = origin;
  for (const [name, value] of attributes) setAttribute(record, name, value);
  return record;
};
