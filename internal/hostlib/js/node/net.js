'use strict';

const { lacking, lackingValues } = require('node/lacking');

const isIP = (text) => binding.ipVersion(`${text}`);

module.exports = {
  isIP,
  isIPv4: (text) => isIP(text) === 4,
  isIPv6: (text) => isIP(text) === 6,
  ...lacking('net', 'BlockList SocketAddress connect createConnection createServer Server Socket Stream'),
};
lackingValues(module.exports, 'net', 'getDefaultAutoSelectFamily setDefaultAutoSelectFamily');
