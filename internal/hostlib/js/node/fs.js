'use strict';

// The sync and callback forms of fs. Reads see the project's files; writes go to memory.

const { toPath, toWindow } = require('node/fs/arguments');
const constants = require('node/fs/constants');
const { byPath, byDescriptor } = require('node/fs/operations');
const { later } = require('node/fs/schedule');
const { statusOf } = require('node/fs/system');
const { lacking } = require('node/lacking');
const promisify = require('node/promisify');
const { validateFunction } = require('node/validate');

const DEFAULT_READ_SIZE = 16384;
// The catalog gives all sync calls one cost.
const SYNC_CALL_MS = binding.costOf('fs.readFileSync');
// The operations that call back with their buffer as well, and the names that promisify gives the two results.
const TRANSFERS = {
  read: ['bytesRead', 'buffer'],
  readv: ['bytesRead', 'buffers'],
  write: ['bytesWritten', 'buffer'],
  writev: ['bytesWritten', 'buffers'],
};

function addForms(name, operation) {
  exports[`${name}Sync`] = (...args) => {
    const work = operation(...args);
    binding.block(`fs.${name}Sync`, SYNC_CALL_MS);
    return work();
  };
  exports[name] = (...args) => {
    const callback = args.length > 1 ? args.pop() : name === 'close' ? throwIfFailed : undefined;
    validateFunction(callback, 'cb');
    if (name === 'read' && !ArrayBuffer.isView(args[1]))
      args.splice(1, 0, args[1]?.buffer ?? Buffer.alloc(DEFAULT_READ_SIZE));
    const report = (error, result) => {
      if (name in TRANSFERS) callback(error, result ?? 0, args[1]);
      else if (result === undefined) callback(error);
      else callback(null, result);
    };
    const work = operation(...args);
    if (movesNothing(name, args)) process.nextTick(report, null, 0);
    else later(`fs.${name}`, work, report, callback);
  };
  if (name in TRANSFERS) Object.defineProperty(exports[name], promisify.resultNames, { value: TRANSFERS[name] });
  for (const form of [name, `${name}Sync`]) Object.defineProperty(exports[form], 'name', { value: form });
}

// Node answers a transfer of no bytes without the thread pool.
function movesNothing(name, [, buffer, ...numbers]) {
  if (name === 'read') return toWindow(buffer, ...numbers).bytes.length === 0;
  return name === 'writev' && buffer.length === 0;
}

function throwIfFailed(error) {
  if (error) throw error;
}

for (const [name, operation] of Object.entries({ ...byPath, ...byDescriptor })) addForms(name, operation);
exports.realpath.native = exports.realpath;
exports.realpathSync.native = exports.realpathSync;

function isPresent(path) {
  try {
    return statusOf(toPath(path), true) !== undefined;
  } catch {
    return false;
  }
}

function existsSync(path) {
  binding.block('fs.existsSync', SYNC_CALL_MS);
  return isPresent(path);
}

function exists(path, callback) {
  validateFunction(callback, 'cb');
  try {
    toPath(path);
  } catch {
    callback(false);
    return;
  }
  later(
    'fs.exists',
    () => isPresent(path),
    (_error, found) => callback(found),
    callback,
  );
}
exists[promisify.custom] = (path) => new Promise((resolve) => exists(path, resolve));

Object.assign(exports, {
  constants,
  exists,
  existsSync,
  createReadStream: (path, options) => new exports.ReadStream(path, options),
  createWriteStream: (path, options) => new exports.WriteStream(path, options),
  ...lacking('fs', 'watch watchFile unwatchFile statfs statfsSync openAsBlob mkdtempDisposableSync Utf8Stream'),
});

require('node/lazy')(exports, {
  promises: () => require('node/fs/promises'),
  Stats: () => require('node/fs/stats').Stats,
  Dirent: () => require('node/fs/stats').Dirent,
  Dir: () => require('node/fs/dir'),
  ReadStream: () => require('node/fs/streams').ReadStream,
  WriteStream: () => require('node/fs/streams').WriteStream,
});
