'use strict';

const isObject = (value) => value !== null && (typeof value === 'object' || typeof value === 'function');
const ofKind =
  (...kinds) =>
  (value) =>
    isObject(value) && kinds.includes(binding.kindOf(value));
const functionTag = (value) => (typeof value === 'function' ? String(value[Symbol.toStringTag]) : '');

// A trace has none of these things.
const never = () => false;

const types = {
  isAnyArrayBuffer: ofKind('ArrayBuffer'),
  isArgumentsObject: ofKind('Arguments'),
  isArrayBufferView: ofKind('TypedArray', 'DataView'),
  isAsyncFunction: (value) => functionTag(value).startsWith('Async'),
  isBoxedPrimitive: ofKind('Number', 'String', 'Boolean', 'Symbol', 'BigInt'),
  isGeneratorFunction: (value) => functionTag(value).endsWith('GeneratorFunction'),
  isGeneratorObject: (value) => ofKind('Generator')(value) || value?.[Symbol.toStringTag] === 'AsyncGenerator',
  isMapIterator: ofKind('Map Iterator'),
  isModuleNamespaceObject: (value) => value?.[Symbol.toStringTag] === 'Module',
  isNativeError: ofKind('Error'),
  isSetIterator: ofKind('Set Iterator'),
  isCryptoKey: never,
  isExternal: never,
  isKeyObject: never,
  isSharedArrayBuffer: never,
};

for (const kind of 'ArrayBuffer DataView Date Map Promise Proxy RegExp Set TypedArray WeakMap WeakSet'.split(' ')) {
  types[`is${kind}`] = ofKind(kind);
}
for (const kind of ['BigInt', 'Boolean', 'Number', 'String', 'Symbol']) types[`is${kind}Object`] = ofKind(kind);
for (const element of 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64'.split(
  ' ',
)) {
  types[`is${element}Array`] = (value) => types.isTypedArray(value) && value[Symbol.toStringTag] === `${element}Array`;
}

module.exports = types;
