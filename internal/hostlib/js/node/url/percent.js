'use strict';

const { encode, decode } = require('node/buffer/encodings');

// Decodes what is valid percent-encoding, and leaves the rest as it stands.
function percentDecode(text) {
  return text.replace(/(?:%[0-9a-fA-F]{2})+/g, (run) => decode(encode(run.replaceAll('%', ''), 'hex')));
}

// Percent-encodes what the global pattern matches.
function percentEncode(text, pattern) {
  return text.replace(pattern, (run) => decode(encode(run), 'hex').toUpperCase().replace(/../g, '%$&'));
}

module.exports = { percentDecode, percentEncode };
