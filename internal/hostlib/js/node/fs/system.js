'use strict';

// The calls into the simulated file system. The native answers with an error's code and a value.

const { decode } = require('node/buffer/encodings');

// `call` is the system call's name and paths, as an error should give them.
function system(call, operation, ...args) {
  const [code, value] = binding.fileSystem(operation, ...args);
  if (code !== '') throw require('node/system-error').systemError(code, ...call);
  return value;
}

// The file's status, or undefined if it cannot be had.
function statusOf(path, followsLinks) {
  return binding.fileSystem(followsLinks ? 'stat' : 'lstat', path)[1];
}

function writeBytes(fd, bytes, position) {
  if (fd !== 1 && fd !== 2) return system(['write'], 'write', fd, bytes, position);
  binding.write(fd, decode(bytes));
  return bytes.length;
}

// Gives `use` a descriptor for the file, which is a path or a descriptor already.
function withFile(file, flags, mode, use) {
  if (typeof file === 'number') return use(file);
  const fd = system(['open', file], 'open', file, flags, mode);
  try {
    return use(fd);
  } finally {
    system(['close'], 'close', fd);
  }
}

module.exports = { system, statusOf, writeBytes, withFile };
