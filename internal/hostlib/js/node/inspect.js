'use strict';

// util.inspect: the options, and the walk over a value. What each kind of object looks like is in
// inspect/shapes, and how entries are spread over lines is in inspect/layout.

const { showPrimitive, showKey } = require('node/inspect/primitives');
const { shapeOf, classNameOf, labelOf } = require('node/inspect/shapes');
const { layOut } = require('node/inspect/layout');

const custom = Symbol.for('nodejs.util.inspect.custom');

const defaultOptions = {
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
};

// Node goes as deep as its stack lets it.
const DEEPEST = 500;

const unstyled = (text) => text;

class Printer {
  constructor(options) {
    this.options = options;
    this.style = options.stylize ?? (options.colors ? require('node/inspect/colors').stylize : unstyled);
    this.maxDepth = options.depth ?? Infinity;
    this.maxItems = Math.max(0, options.maxArrayLength ?? Infinity);
    // The objects being printed, outermost first, and those of them that something inside points back to.
    this.ancestors = [];
    this.referenced = [];
    this.indent = 0;
    // The depth of the object opened last, from which layout learns how deep an object's contents go.
    this.lastDepth = 0;
  }

  show(value, depth) {
    if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return showPrimitive(this, value);
    let target = value;
    while (binding.kindOf(target) === 'Proxy') {
      const parts = binding.proxyParts(target);
      if (this.options.showProxy) return this.showProxy(parts, depth);
      if (parts[0] === null) return this.style('<Revoked Proxy>', 'special');
      target = parts[0];
    }
    const hook = this.options.customInspect ? target[custom] : undefined;
    if (typeof hook === 'function' && hook !== inspect && target.constructor?.prototype !== target) {
      const remaining = this.options.depth === null ? null : this.maxDepth - depth;
      const result = hook.call(value, remaining, { stylize: this.style, ...this.options, depth: remaining }, inspect);
      if (typeof result === 'string') return this.indented(result);
      if (result !== value) return this.show(result, depth);
    }
    if (!this.ancestors.includes(target)) return this.showObject(target, depth);
    if (!this.referenced.includes(target)) this.referenced.push(target);
    return this.style(`[Circular *${this.referenced.indexOf(target) + 1}]`, 'special');
  }

  // Shows a value that stands inside the brackets of one at `depth`.
  showInner(value, depth, step = 2) {
    this.indent += step;
    const text = this.show(value, depth + 1);
    this.indent -= step;
    return text;
  }

  indented(text) {
    return this.indent === 0 ? text : text.split('\n').join(`\n${' '.repeat(this.indent)}`);
  }

  showProxy(parts, depth) {
    if (depth > this.maxDepth) return this.style('Proxy [Array]', 'special');
    const entries = parts.map((part) => this.showInner(part, depth));
    return layOut(this, { head: '', open: 'Proxy [', close: ']' }, entries, depth);
  }

  showObject(object, depth) {
    const shape = shapeOf(this, object, depth);
    if (shape.keys.length === 0 && shape.items === undefined) {
      return shape.head === '' ? shape.open + shape.close : shape.head;
    }
    if (depth > this.maxDepth) {
      const name = classNameOf(object);
      const label = labelOf(object, name, binding.kindOf(object), '');
      return this.style(name === null ? label : `[${label}]`, 'special');
    }
    if (depth > DEEPEST)
      return `[${classNameOf(object)}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`;
    this.ancestors.push(object);
    this.lastDepth = depth;
    const entries = shape.items === undefined ? [] : shape.items();
    const firstSorted = shape.list === undefined ? 0 : entries.length;
    for (const key of shape.keys) entries.push(this.showProperty(object, key, depth, shape.list === undefined));
    this.ancestors.pop();

    const { sorted } = this.options;
    if (sorted) entries.push(...entries.splice(firstSorted).sort(sorted === true ? undefined : sorted));
    if (this.referenced.includes(object)) {
      const mark = this.style(`<ref *${this.referenced.indexOf(object) + 1}>`, 'special');
      if (this.options.compact === true) shape.open = `${mark} ${shape.open}`;
      else shape.head = shape.head === '' ? mark : `${mark} ${shape.head}`;
    }
    return layOut(this, shape, entries, depth);
  }

  showProperty(object, key, depth, isRecord) {
    // The exports of a module are getters here, but plain values in Node.
    const own = object[Symbol.toStringTag] === 'Module' ? undefined : Object.getOwnPropertyDescriptor(object, key);
    const property = own ?? { value: object[key], enumerable: true };
    const name = showKey(this, key, property.enumerable);
    if (this.options.compact !== true || !isRecord) return `${name}: ${this.showSlot(object, property, depth)}`;
    const text = this.showSlot(object, property, depth, 3);
    const isLong = require('node/inspect/width').widthOf(text) > this.options.breakLength;
    return `${name}:${isLong ? `\n${' '.repeat(this.indent + 3)}` : ' '}${text}`;
  }

  showSlot(object, property, depth, step = 2) {
    if (property.get === undefined) {
      return property.set === undefined
        ? this.showInner(property.value, depth, step)
        : this.style('[Setter]', 'special');
    }
    const label = property.set === undefined ? 'Getter' : 'Getter/Setter';
    const { getters } = this.options;
    if (getters !== true && getters !== (property.set === undefined ? 'get' : 'set')) {
      return this.style(`[${label}]`, 'special');
    }
    try {
      const value = property.get.call(object);
      const text = this.showInner(value, depth);
      return typeof value === 'object' && value !== null ? `[${label}] ${text}` : `[${label}: ${text}]`;
    } catch (error) {
      return `[${label}: <Inspection threw (${error.message})>]`;
    }
  }
}

function inspect(value, options, depth, colors) {
  if (options === undefined && depth === undefined) return new Printer(defaultOptions).show(value, 0);
  const merged = { ...defaultOptions };
  if (depth !== undefined) merged.depth = depth;
  if (colors !== undefined) merged.colors = colors;
  return new Printer(Object.assign(merged, typeof options === 'boolean' ? { showHidden: options } : options)).show(
    value,
    0,
  );
}

inspect.custom = custom;
Object.defineProperties(inspect, {
  defaultOptions: { get: () => defaultOptions, set: (options) => Object.assign(defaultOptions, options) },
  colors: { get: () => require('node/inspect/colors').colors },
  styles: { get: () => require('node/inspect/colors').styles },
});

module.exports = inspect;
