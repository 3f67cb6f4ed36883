'use strict';
// structuredClone, which is also how a message is copied when it is posted.

const { slots, isBrowser, worded, domError, requireArguments } = require('web/idl');

// A host object that can move has a method under this key, which gives the object that arrives.
const transferSteps = Symbol('transferSteps');

const ERROR_CLASSES = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

// One copy. It keeps cycles and shared parts as they are.
class Cloner {
  constructor(place) {
    this.place = place;
    this.copies = new Map();
    this.count = 0;
  }

  refusal(reason, nodeReason) {
    return domError('DataCloneError', worded(this.place, reason, nodeReason));
  }

  keep(original, copy) {
    this.copies.set(original, copy);
    return copy;
  }

  clone(value) {
    this.count++;
    if (typeof value === 'function' || typeof value === 'symbol') {
      throw this.refusal(`${value.toString()} could not be cloned.`);
    }
    if (typeof value !== 'object' || value === null) return value;
    return this.copies.get(value) ?? this.cloneObject(value);
  }

  cloneObject(value) {
    const kind = binding.kindOf(value);
    switch (kind) {
      case 'Object':
        return this.cloneOrdinary(value);
      case 'Array':
        return this.cloneProperties(value, new Array(value.length));
      case 'Date':
        return this.keep(value, new Date(value.getTime()));
      case 'RegExp':
        return this.keep(value, new RegExp(value.source, value.flags));
      case 'Boolean':
      case 'Number':
      case 'String':
      case 'BigInt':
        return this.keep(value, Object(value.valueOf()));
      case 'Map':
      case 'Set':
        return this.cloneCollection(value, kind);
      case 'Error':
        return this.cloneError(value);
      case 'ArrayBuffer':
        return this.keep(value, value.slice(0));
      case 'DataView':
      case 'TypedArray': {
        const View = globalThis[value[Symbol.toStringTag]];
        return this.keep(value, new View(this.clone(value.buffer), value.byteOffset, value.length ?? value.byteLength));
      }
      default:
        throw this.refusal(`#<${value.constructor?.name ?? 'Object'}> could not be cloned.`);
    }
  }

  cloneOrdinary(value) {
    if (value[transferSteps] !== undefined) {
      throw this.refusal(
        'A MessagePort could not be cloned because it was not transferred.',
        'Object that needs transfer was found in message but not listed in transferList',
      );
    }
    const tag = value[Symbol.toStringTag];
    if (tag === 'URL' || tag === 'URLSearchParams' || (isBrowser && value[slots] !== undefined)) {
      throw this.refusal(`${tag} object could not be cloned.`, 'Cannot clone object of unsupported type.');
    }
    return this.cloneProperties(value, {});
  }

  cloneProperties(value, copy) {
    this.keep(value, copy);
    for (const key of Object.keys(value)) {
      const descriptor = { value: this.clone(value[key]), writable: true, enumerable: true, configurable: true };
      Object.defineProperty(copy, key, descriptor);
    }
    return copy;
  }

  cloneCollection(value, kind) {
    const copy = this.keep(value, kind === 'Map' ? new Map() : new Set());
    for (const entry of Array.from(value)) {
      if (kind === 'Map') copy.set(this.clone(entry[0]), this.clone(entry[1]));
      else copy.add(this.clone(entry));
    }
    return copy;
  }

  cloneError(error) {
    if (error[slots] !== undefined) return this.keep(error, domError(error.name, error.message));
    const Class = Object.hasOwn(ERROR_CLASSES, error.name) ? ERROR_CLASSES[error.name] : Error;
    const copy = this.keep(error, new Class());
    for (const key of ['stack', 'message', 'cause']) {
      if (!Object.hasOwn(error, key)) continue;
      Object.defineProperty(copy, key, { value: this.clone(error[key]), writable: true, configurable: true });
    }
    return copy;
  }
}

// Takes a list of things to move, or options that hold one. Gives the copy, and the ports that moved.
function cloneMessage(place, value, transferOrOptions) {
  const transfer = Array.from(transferOrOptions?.[Symbol.iterator] ? transferOrOptions : (transferOrOptions?.transfer ?? []));
  const cloner = new Cloner(place);
  const ports = [];
  transfer.forEach((item, index) => {
    const kind = item instanceof ArrayBuffer ? 'ArrayBuffer' : 'MessagePort';
    if (transfer.lastIndexOf(item) !== index) {
      throw cloner.refusal(`${kind} at index ${index} is a duplicate.`, `Transfer list contains duplicate ${kind}`);
    } else if (item?.detached || item?.[slots]?.isClosed) {
      throw cloner.refusal(`${kind} at index ${index} is already detached.`, `${kind} in transfer list is already detached`);
    } else if (item?.[transferSteps] !== undefined) {
      ports.push(cloner.keep(item, item[transferSteps]()));
    } else if (!(item instanceof ArrayBuffer)) {
      const reason = `Value at index ${index} does not have a transferable type.`;
      throw cloner.refusal(reason, 'Found invalid object in transferList.');
    }
  });
  const data = cloner.clone(value);
  binding.chargeClone(cloner.count);
  for (const item of transfer) {
    if (item instanceof ArrayBuffer) binding.detachArrayBuffer(item);
  }
  return { data, ports };
}

function structuredClone(value, options = undefined) {
  requireArguments('Window.structuredClone', arguments.length, 'value');
  return cloneMessage('Window.structuredClone', value, options).data;
}

module.exports = { structuredClone, cloneMessage, transferSteps };
