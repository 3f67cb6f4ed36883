'use strict';

const { codedError } = require('node/errors');
const { later, promised } = require('node/fs/schedule');

function eitherForm(label, work, callback) {
  return callback === undefined ? promised(label, () => work) : later(label, work, callback);
}

// An open directory, as fs.opendir gives it.
module.exports = class Dir {
  #path;
  #entries;

  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries;
  }

  get path() {
    return this.#path;
  }

  #checkOpen() {
    if (this.#entries === null) throw codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
  }

  readSync() {
    this.#checkOpen();
    return this.#entries.shift() ?? null;
  }

  closeSync() {
    this.#checkOpen();
    this.#entries = null;
  }

  read(callback) {
    return eitherForm('dir.read', () => this.readSync(), callback);
  }

  close(callback) {
    return eitherForm('dir.close', () => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    try {
      // Node fetches entries in batches, so only the first read waits for I/O.
      for (let entry = await this.read(); entry !== null; entry = this.readSync()) yield entry;
    } finally {
      await this.close();
    }
  }
};
