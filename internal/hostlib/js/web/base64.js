'use strict';
// atob and btoa, whose strings hold one byte in each character.

const { worded, domError, requireArguments } = require('web/idl');

const BADLY_ENCODED = 'The string to be decoded is not correctly encoded.';

function recode(text, from, to) {
  return binding.decode(new Uint8Array(binding.encode(text, from)), to);
}

function btoa(text) {
  requireArguments('Window.btoa', arguments.length, 'input');
  if (!/[^\0-\xff]/.test(text)) return recode(`${text}`, 'latin1', 'base64');
  const reason = 'The string to be encoded contains characters outside of the Latin1 range.';
  throw domError('InvalidCharacterError', worded('Window.btoa', reason, 'Invalid character'));
}

function atob(text) {
  requireArguments('Window.atob', arguments.length, 'input');
  const compact = `${text}`.replace(/[ \t\n\f\r]/g, '');
  const digits = compact.length % 4 === 0 ? compact.replace(/==?$/, '') : compact;
  const hasStrayCharacter = /[^A-Za-z0-9+/]/.test(digits);
  if (!hasStrayCharacter && digits.length % 4 !== 1) return recode(digits, 'base64', 'latin1');
  const nodeReason = hasStrayCharacter ? 'Invalid character' : BADLY_ENCODED;
  throw domError('InvalidCharacterError', worded('Window.atob', BADLY_ENCODED, nodeReason));
}

module.exports = { atob, btoa };
