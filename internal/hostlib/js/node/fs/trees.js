'use strict';

// The operations on directories and whole trees, in the form that fs/operations describes.

const { codedError } = require('node/errors');
const { toPath, toOptions, toMode, fromName } = require('node/fs/arguments');
const { Stats, Dirent } = require('node/fs/stats');
const { system, statusOf } = require('node/fs/system');
const { dirname, join, relative, resolve } = require('node/path');

const DIRECTORY_MODE = 0o777;

function isDirectory(status) {
  return status !== undefined && new Stats(status).isDirectory();
}

const namesIn = (directory, syscall = 'scandir') => system([syscall, directory], 'readdir', directory);

// Returns the first directory that it had to make.
function makeAll(path, mode) {
  if (isDirectory(statusOf(path, true))) return undefined;
  const parent = dirname(path);
  const first = parent === path || statusOf(parent, true) ? undefined : makeAll(parent, mode);
  system(['mkdir', path], 'mkdir', path, mode);
  return first ?? resolve(path);
}

function mkdir(given, options) {
  const path = toPath(given);
  const mode = toMode((typeof options === 'object' ? options?.mode : options) ?? DIRECTORY_MODE);
  return () => (options?.recursive ? makeAll(path, mode) : system(['mkdir', path], 'mkdir', path, mode));
}

function mkdtemp(given, options) {
  const [prefix, { encoding }] = [toPath(given, 'prefix'), toOptions(options)];
  return () => {
    const path = prefix + binding.decode(new Uint8Array(binding.randomBytes(3)), 'hex');
    system(['mkdtemp', `${prefix}XXXXXX`], 'mkdir', path, 0o700);
    return fromName(path, encoding);
  };
}

// A directory's entries, then those of its subdirectories, level by level.
function entriesOf(root, entersDirectory, syscall) {
  const entries = [];
  const directories = [root];
  for (const directory of directories) {
    for (const name of namesIn(directory, syscall)) {
      const entry = new Dirent(name, directory, statusOf(`${directory}/${name}`, false)?.mode ?? 0);
      entries.push(entry);
      if (entry.isDirectory() && entersDirectory(entry)) directories.push(join(directory, name));
    }
  }
  return entries;
}

const pathWithin = (root, entry) => relative(root, join(entry.parentPath, entry.name));

function readdir(given, givenOptions) {
  const [path, options] = [toPath(given), toOptions(givenOptions)];
  return () => {
    const entries = entriesOf(path, () => options.recursive);
    return options.withFileTypes
      ? entries
      : entries.map((entry) => fromName(pathWithin(path, entry), options.encoding));
  };
}

function opendir(given, givenOptions) {
  const [path, options] = [toPath(given), toOptions(givenOptions)];
  return () =>
    new (require('node/fs/dir'))(
      path,
      entriesOf(path, () => options.recursive, 'opendir'),
    );
}

function glob(patterns, options) {
  const root = toPath(options?.cwd ?? '.');
  const matchesAny = (list, entry) =>
    [list].flat().some((pattern) => binding.matchesGlob(pathWithin(root, entry), join(pattern)));
  const resultFor = (entry) => (options?.withFileTypes ? entry : pathWithin(root, entry));
  const exclude = options?.exclude ?? [];
  const isWanted = (entry) => !(typeof exclude === 'function' ? exclude(resultFor(entry)) : matchesAny(exclude, entry));
  return () =>
    entriesOf(root, isWanted)
      .filter((entry) => isWanted(entry) && matchesAny(patterns, entry))
      .map(resultFor);
}

function removeAll(path) {
  if (!isDirectory(statusOf(path, false))) return system(['unlink', path], 'unlink', path);
  for (const name of namesIn(path)) removeAll(`${path}/${name}`);
  return system(['rmdir', path], 'rmdir', path);
}

function rmdir(given, options) {
  const path = toPath(given);
  return () =>
    options?.recursive && isDirectory(statusOf(path, false)) ? removeAll(path) : system(['rmdir', path], 'rmdir', path);
}

function rm(given, options) {
  const path = toPath(given);
  return () => {
    if (options?.force && !statusOf(path, false)) return undefined;
    if (isDirectory(system(['lstat', path], 'lstat', path)) && !options?.recursive) {
      throw codedError(Error, 'ERR_FS_EISDIR', `Path is a directory: rm returned EISDIR (is a directory) ${path}`);
    }
    return removeAll(path);
  };
}

function copyAll(from, to, options) {
  if (options.filter?.(from, to) === false) return;
  const status = new Stats(system(['lstat', from], options.dereference ? 'stat' : 'lstat', from));
  const exists = statusOf(to, false) !== undefined;
  if (status.isDirectory()) {
    if (!options.recursive)
      throw codedError(Error, 'ERR_FS_EISDIR', `Recursive option not enabled, cannot copy a directory: ${from}/`);
    makeAll(to, DIRECTORY_MODE);
    for (const name of namesIn(from)) copyAll(join(from, name), join(to, name), options);
  } else if (exists && options.force === false) {
    if (options.errorOnExist) throw codedError(Error, 'ERR_FS_CP_EEXIST', `Target already exists: ${to}`);
  } else if (status.isSymbolicLink()) {
    const target = system(['readlink', from], 'readlink', from);
    if (exists) removeAll(to);
    system(['symlink', target, to], 'symlink', options.verbatimSymlinks ? target : resolve(dirname(from), target), to);
  } else {
    makeAll(dirname(to), DIRECTORY_MODE);
    system(['copyfile', from, to], 'copyFile', from, to, false);
    if (options.preserveTimestamps) system(['utime', to], 'utimes', to, status.atimeMs, status.mtimeMs);
  }
}

function cp(source, destination, options) {
  const [from, to] = [toPath(source, 'src'), toPath(destination, 'dest')];
  return () => {
    if (`${resolve(to)}/`.startsWith(`${resolve(from)}/`)) {
      throw codedError(
        Error,
        'ERR_FS_CP_EINVAL',
        `Cannot copy ${from} to itself or to a subdirectory of itself, ${to}`,
      );
    }
    copyAll(from, to, options ?? {});
  };
}

module.exports = { mkdir, mkdtemp, readdir, opendir, glob, rmdir, rm, cp };
