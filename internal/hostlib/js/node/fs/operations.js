'use strict';

// Each operation of fs, written once for its three forms. It checks its arguments at once, and
// returns the function that does the work: now for the sync form, and when the I/O ends for the others.

const args = require('node/fs/arguments');
const { O_WRONLY, COPYFILE_EXCL } = require('node/fs/constants');
const { system, statusOf, writeBytes, withFile } = require('node/fs/system');
const { validateArray, validateInteger } = require('node/validate');

const { toPath, toDescriptor, toOptions, toFlags, toMode, toBytes, fromName } = args;
const FILE_MODE = 0o666;
// Open, stat, read and close; and open, write and close.
const READ_FILE_TURNS = 4;
const WRITE_FILE_TURNS = 3;
const trees = () => require('node/fs/trees');

// Where the file cannot be opened, the first request to the thread pool is also the last.
function turnsWith(file, flags, turns) {
  return () => (typeof file === 'string' && binding.fileSystem('canOpen', file, flags)[1] ? turns : 1);
}

function readFile(given, givenOptions) {
  const [{ encoding, flag, signal }, file] = [toOptions(givenOptions), args.toFile(given)];
  const flags = toFlags(flag ?? 'r');
  const work = () => {
    const contents = withFile(file, flags, FILE_MODE, (fd) => system(['read'], 'readRest', fd));
    return args.fromBytes(new Uint8Array(contents), encoding);
  };
  return Object.assign(work, { signal, turns: turnsWith(file, flags, READ_FILE_TURNS) });
}

function writingFile(defaultFlag) {
  return (given, data, givenOptions) => {
    const { encoding, flag, mode, signal } = toOptions(givenOptions);
    const bytes = toBytes(data, encoding, 'data');
    const [file, flags, permissions] = [args.toFile(given), toFlags(flag ?? defaultFlag), toMode(mode ?? FILE_MODE)];
    const work = () => {
      withFile(file, flags, permissions, (fd) => writeBytes(fd, bytes, -1));
    };
    return Object.assign(work, { signal, turns: turnsWith(file, flags, WRITE_FILE_TURNS) });
  };
}

function copyFile(source, destination, mode) {
  const [from, to] = [toPath(source, 'src'), toPath(destination, 'dest')];
  return () => system(['copyfile', from, to], 'copyFile', from, to, Boolean(mode & COPYFILE_EXCL));
}

function open(given, givenFlags, givenMode) {
  const [path, flags, mode] = [toPath(given), toFlags(givenFlags ?? 'r'), toMode(givenMode ?? FILE_MODE)];
  return () => system(['open', path], 'open', path, flags, mode);
}

function read(fd, buffer, ...numbers) {
  toDescriptor(fd);
  const { bytes, position } = args.toWindow(buffer, ...numbers);
  return () => system(['read'], 'read', fd, bytes, position);
}

function write(fd, data, ...rest) {
  toDescriptor(fd);
  const { bytes, position } = ArrayBuffer.isView(data)
    ? args.toWindow(data, ...rest)
    : { bytes: toBytes(data, rest[1], 'buffer'), position: args.toPosition(rest[0]) };
  return () => writeBytes(fd, bytes, position);
}

// readv and writev.
function inTurn(operation) {
  return (fd, buffers, position) => {
    validateArray(buffers, 'buffers');
    const at = (done) => (position == null ? null : position + done);
    return () => buffers.reduce((done, buffer) => done + operation(fd, buffer, { position: at(done) })(), 0);
  };
}

function toLength(length = 0) {
  validateInteger(length, 'len');
  return Math.max(length, 0);
}

function ftruncate(fd, given) {
  toDescriptor(fd);
  const length = toLength(given);
  return () => system(['ftruncate'], 'truncate', fd, length);
}

function truncate(given, givenLength) {
  const [path, length] = [toPath(given), toLength(givenLength)];
  return () => withFile(path, O_WRONLY, FILE_MODE, (fd) => ftruncate(fd, length)());
}

// An operation on one file, named by a path or, where the name starts with "f", by a descriptor.
// `prepare` checks the other arguments and returns those for the native.
function onFile(syscall, operation = syscall, prepare = () => []) {
  return (given, ...rest) => {
    const byDescriptor = syscall === 'close' || syscall.startsWith('f');
    const file = byDescriptor ? toDescriptor(given) : toPath(given);
    const prepared = prepare(...rest);
    return () => system(byDescriptor ? [syscall] : [syscall, file], operation, file, ...prepared);
  };
}

function status(syscall, operation) {
  return (file, options) => {
    const work = onFile(syscall, operation)(file);
    return () => {
      if (options?.throwIfNoEntry === false && !statusOf(toPath(file), operation === 'stat')) return undefined;
      return new (require('node/fs/stats').Stats)(work(), options?.bigint);
    };
  };
}

function naming(syscall, operation) {
  return (file, options) => {
    const [work, { encoding }] = [onFile(syscall, operation)(file), toOptions(options)];
    return () => fromName(work(), encoding);
  };
}

function betweenPaths(syscall, firstName, secondName) {
  return (first, second) => {
    const paths = [toPath(first, firstName), toPath(second, secondName)];
    return () => system([syscall, ...paths], syscall, ...paths);
  };
}

const modeOf = (mode) => [toMode(mode)];
const timesOf = (accessed, modified) => [args.toMilliseconds(accessed), args.toMilliseconds(modified)];

function ownerOf(uid, gid) {
  validateInteger(uid, 'uid', -1, 2 ** 32 - 1);
  validateInteger(gid, 'gid', -1, 2 ** 32 - 1);
  return [uid, gid];
}

const byDescriptor = {
  close: onFile('close'),
  read,
  write,
  readv: inTurn(read),
  writev: inTurn(write),
  fstat: status('fstat', 'stat'),
  ftruncate,
  fsync: onFile('fsync', 'sync'),
  fdatasync: onFile('fdatasync', 'sync'),
  fchmod: onFile('fchmod', 'chmod', modeOf),
  fchown: onFile('fchown', 'chown', ownerOf),
  futimes: onFile('futime', 'utimes', timesOf),
};

const byPath = {
  open,
  readFile,
  writeFile: writingFile('w'),
  appendFile: writingFile('a'),
  copyFile,
  truncate,
  access: onFile('access', 'access', (mode) => [mode ?? 0]),
  stat: status('stat', 'stat'),
  lstat: status('lstat', 'lstat'),
  readlink: naming('readlink'),
  realpath: naming('realpath'),
  unlink: onFile('unlink'),
  rename: betweenPaths('rename', 'oldPath', 'newPath'),
  link: betweenPaths('link', 'existingPath', 'newPath'),
  symlink: betweenPaths('symlink', 'target', 'path'),
  chmod: onFile('chmod', 'chmod', modeOf),
  chown: onFile('chown', 'chown', ownerOf),
  lchown: onFile('lchown', 'lchown', ownerOf),
  utimes: onFile('utime', 'utimes', timesOf),
  lutimes: onFile('lutime', 'lutimes', timesOf),
};

for (const name of ['mkdir', 'mkdtemp', 'readdir', 'opendir', 'rmdir', 'rm', 'cp', 'glob']) {
  byPath[name] = (...given) => trees()[name](...given);
}

module.exports = { byPath, byDescriptor };
