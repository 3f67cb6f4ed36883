'use strict';

// POSIX paths. A traced program sees a POSIX system on every machine.

const { validateObject, validateString } = require('node/validate');

// The names along a path, with "." and ".." worked out.
function namesOf(path) {
  const names = [];
  for (const name of path.split('/')) {
    if (name === '' || name === '.') continue;
    if (name === '..' && names.length > 0 && names[names.length - 1] !== '..') names.pop();
    else if (name !== '..' || !path.startsWith('/')) names.push(name);
  }
  return names;
}

function withoutTrailingSlashes(path) {
  let end = path.length;
  while (path[end - 1] === '/') end--;
  return path.slice(0, end);
}

function isAbsolute(path) {
  validateString(path, 'path');
  return path.startsWith('/');
}

function normalize(path) {
  const root = isAbsolute(path) ? '/' : '';
  const normal = root + namesOf(path).join('/') || '.';
  return path.endsWith('/') && normal !== '/' ? `${normal}/` : normal;
}

function join(...paths) {
  for (const path of paths) validateString(path, 'path');
  return normalize(paths.filter((path) => path !== '').join('/'));
}

function resolve(...paths) {
  let joined = '';
  for (let index = paths.length - 1; index >= 0 && !joined.startsWith('/'); index--) {
    validateString(paths[index], `paths[${index}]`);
    if (paths[index] !== '') joined = `${paths[index]}/${joined}`;
  }
  return `/${namesOf(joined.startsWith('/') ? joined : `${process.cwd()}/${joined}`).join('/')}`;
}

function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const [start, end] = [namesOf(resolve(from)), namesOf(resolve(to))];
  let shared = 0;
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return [...start.slice(shared).fill('..'), ...end.slice(shared)].join('/');
}

function parse(path) {
  const root = isAbsolute(path) ? '/' : '';
  const trimmed = withoutTrailingSlashes(path);
  const slash = trimmed.lastIndexOf('/');
  const base = trimmed.slice(slash + 1);
  const dot = base === '..' ? -1 : base.lastIndexOf('.');
  const ext = dot > 0 ? base.slice(dot) : '';
  return {
    root,
    dir: slash > 0 ? trimmed.slice(0, slash) : root,
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

function dirname(path) {
  const { dir } = parse(path);
  return dir === '/' && path[1] === '/' && path.length > 2 && path[2] !== '/' ? '//' : dir || '.';
}

function basename(path, suffix = '') {
  validateString(suffix, 'suffix');
  const { base } = parse(path);
  if (suffix === path) return '';
  return base !== suffix && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
}

function format(parts) {
  validateObject(parts, 'pathObject');
  const ext = parts.ext && !parts.ext.startsWith('.') ? `.${parts.ext}` : parts.ext || '';
  const base = parts.base || `${parts.name || ''}${ext}`;
  const dir = parts.dir || parts.root;
  if (!dir) return base;
  return dir === parts.root ? dir + base : `${dir}/${base}`;
}

function matchesGlob(path, pattern) {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  return binding.matchesGlob(path, pattern);
}

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath: (path) => path,
  dirname,
  basename,
  extname: (path) => parse(path).ext,
  format,
  parse,
  matchesGlob,
  sep: '/',
  delimiter: ':',
};
module.exports.posix = module.exports;
require('node/lazy')(module.exports, { win32: () => require('node/path-win32') });
