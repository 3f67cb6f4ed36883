'use strict';

const constants = require('node/fs/constants');

const BLOCK_SIZE = 4096;
const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];
const TYPES = {
  isFile: constants.S_IFREG,
  isDirectory: constants.S_IFDIR,
  isSymbolicLink: constants.S_IFLNK,
  isBlockDevice: constants.S_IFBLK,
  isCharacterDevice: constants.S_IFCHR,
  isFIFO: constants.S_IFIFO,
  isSocket: constants.S_IFSOCK,
};

const entryMode = Symbol('type');

class Stats {
  constructor(status, asBigInt) {
    const { mode, nlink, uid, gid, ino, size } = status;
    const blocks = Math.ceil(size / BLOCK_SIZE) * (BLOCK_SIZE / 512);
    Object.assign(this, { dev: 1, mode, nlink, uid, gid, rdev: 0, blksize: BLOCK_SIZE, ino, size, blocks });
    for (const time of TIMES) this[`${time}Ms`] = status[`${time}Ms`];
    if (!asBigInt) return;
    for (const key of Object.keys(this)) this[key] = BigInt(Math.trunc(this[key]));
    for (const time of TIMES) this[`${time}Ns`] = this[`${time}Ms`] * 1000000n;
  }
}

class Dirent {
  constructor(name, parentPath, mode) {
    this.name = name;
    this.parentPath = parentPath;
    Object.defineProperty(this, entryMode, { value: mode });
  }
}

for (const time of TIMES) {
  Object.defineProperty(Stats.prototype, time, {
    get() {
      return new Date(Math.round(Number(this[`${time}Ms`])));
    },
  });
}

for (const [name, type] of Object.entries(TYPES)) {
  Stats.prototype[name] = Dirent.prototype[name] = function () {
    return (Number(this[entryMode] ?? this.mode) & constants.S_IFMT) === type;
  };
}

module.exports = { Stats, Dirent };
