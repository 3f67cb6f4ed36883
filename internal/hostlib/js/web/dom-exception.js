'use strict';

const { slots, exposeSlots, defineConstants } = require('web/idl');

// [name, legacy constant, legacy code]
const LEGACY_CODES = [
  ['IndexSizeError', 'INDEX_SIZE_ERR', 1],
  ['HierarchyRequestError', 'HIERARCHY_REQUEST_ERR', 3],
  ['WrongDocumentError', 'WRONG_DOCUMENT_ERR', 4],
  ['InvalidCharacterError', 'INVALID_CHARACTER_ERR', 5],
  ['NoModificationAllowedError', 'NO_MODIFICATION_ALLOWED_ERR', 7],
  ['NotFoundError', 'NOT_FOUND_ERR', 8],
  ['NotSupportedError', 'NOT_SUPPORTED_ERR', 9],
  ['InUseAttributeError', 'INUSE_ATTRIBUTE_ERR', 10],
  ['InvalidStateError', 'INVALID_STATE_ERR', 11],
  ['SyntaxError', 'SYNTAX_ERR', 12],
  ['InvalidModificationError', 'INVALID_MODIFICATION_ERR', 13],
  ['NamespaceError', 'NAMESPACE_ERR', 14],
  ['InvalidAccessError', 'INVALID_ACCESS_ERR', 15],
  ['TypeMismatchError', 'TYPE_MISMATCH_ERR', 17],
  ['SecurityError', 'SECURITY_ERR', 18],
  ['NetworkError', 'NETWORK_ERR', 19],
  ['AbortError', 'ABORT_ERR', 20],
  ['URLMismatchError', 'URL_MISMATCH_ERR', 21],
  ['QuotaExceededError', 'QUOTA_EXCEEDED_ERR', 22],
  ['TimeoutError', 'TIMEOUT_ERR', 23],
  ['InvalidNodeTypeError', 'INVALID_NODE_TYPE_ERR', 24],
  ['DataCloneError', 'DATA_CLONE_ERR', 25],
];

class DOMException extends Error {
  constructor(message = '', options = 'Error') {
    const hasOptions = typeof options === 'object' && options !== null;
    super(undefined, hasOptions ? options : undefined);
    const name = `${hasOptions ? options.name : options}`;
    const code = LEGACY_CODES.find((row) => row[0] === name)?.[2] ?? 0;
    Object.defineProperty(this, slots, { value: { name, message: `${message}`, code } });

    const stack = String(this.stack);
    const frames = stack.includes('\n') ? stack.slice(stack.indexOf('\n')) : '';
    Object.defineProperty(this, 'stack', { value: `${name}: ${message}${frames}`, writable: true, configurable: true });
  }
}

// An engine may read the name while it builds the stack, before the constructor has set the slots.
Object.defineProperty(DOMException.prototype, slots, { value: { name: 'Error', message: '', code: 0 } });
Object.defineProperty(DOMException.prototype, Symbol.toStringTag, { value: 'DOMException', configurable: true });
exposeSlots(DOMException, ['name', 'message', 'code']);
defineConstants(DOMException, Object.fromEntries(LEGACY_CODES.map((row) => [row[1], row[2]])));

module.exports = DOMException;
