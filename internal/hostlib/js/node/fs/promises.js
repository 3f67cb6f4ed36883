'use strict';

const constants = require('node/fs/constants');
const { byPath } = require('node/fs/operations');
const { promised } = require('node/fs/schedule');
const { lacking } = require('node/lacking');

for (const name of Object.keys(byPath)) {
  exports[name] = (...args) => promised(`fs/promises.${name}`, () => byPath[name](...args));
}

// The promise forms of writeFile and appendFile also take an iterable, such as a stream.
for (const name of ['writeFile', 'appendFile']) {
  const writeWhole = exports[name];
  exports[name] = (file, data, options) => {
    const isIterable =
      typeof data === 'object' &&
      !ArrayBuffer.isView(data) &&
      (data?.[Symbol.asyncIterator] || data?.[Symbol.iterator]);
    if (!isIterable) return writeWhole(file, data, options);
    return require('node/stream/consumers')
      .buffer(data)
      .then((whole) => writeWhole(file, whole, options));
  };
}

exports.open = (...args) =>
  promised('fs/promises.open', () => {
    const work = byPath.open(...args);
    return () => new (require('node/fs/file-handle'))(work());
  });

exports.glob = async function* glob(...args) {
  yield* await promised('fs/promises.glob', () => byPath.glob(...args));
};

Object.assign(exports, { constants }, lacking('fs/promises', 'watch statfs lchmod mkdtempDisposable'));
