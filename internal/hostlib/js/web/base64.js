'use strict';
// atob and btoa, whose strings hold one byte in each character.

const { worded, domError, requireArguments } = require('web/idl');

const BADLY_ENCODED = 'The string to be decoded is not correctly encoded.';

function btoa(text) {
  requireArguments('Window.btoa', arguments.length, 'input');
  const encoded = binding.encodeLatin1AsBase64(`${text}`);
  if (encoded !== null) return encoded;
  const reason = 'The string to be encoded contains characters outside of the Latin1 range.';
  throw domError('InvalidCharacterError', worded('Window.btoa', reason, 'Invalid character'));
}

function atob(text) {
  requireArguments('Window.atob', arguments.length, 'input');
  const decoded = binding.decodeBase64AsLatin1(`${text}`);
  if (decoded !== null) return decoded;
  const nodeReason = /^[A-Za-z0-9+/\s]*$/.test(text) ? BADLY_ENCODED : 'Invalid character';
  throw domError('InvalidCharacterError', worded('Window.atob', BADLY_ENCODED, nodeReason));
}

module.exports = { atob, btoa };
