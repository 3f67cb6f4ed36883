'use strict';

const { Buffer } = require('node/buffer');
const { lacking } = require('node/lacking');

async function buffer(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

module.exports = {
  buffer,
  arrayBuffer: async (stream) => (await buffer(stream)).buffer,
  bytes: async (stream) => new Uint8Array(await buffer(stream)),
  text: async (stream) => (await buffer(stream)).toString(),
  json: async (stream) => JSON.parse((await buffer(stream)).toString()),
  ...lacking('stream/consumers', 'blob'),
};
