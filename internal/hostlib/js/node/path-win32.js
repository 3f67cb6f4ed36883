'use strict';

// Windows paths: a device ("C:" or "\\server\share") followed by what is, but for its slashes, a POSIX path.

const posix = require('node/path');
const { validateObject, validateString } = require('node/validate');

const toForward = (path) => path.replaceAll('\\', '/');
const toBackward = (path) => path.replaceAll('/', '\\');

function split(path, name = 'path') {
  validateString(path, name);
  const forward = toForward(path);
  const [device] = /^(?:[a-z]:|\/\/[^/]+\/+[^/]+|)/i.exec(forward);
  const rest = forward.slice(device.length);
  return { device, rest: rest === '' && device.startsWith('/') ? '/' : rest };
}

function normalize(path) {
  const { device, rest } = split(path);
  return toBackward(device + posix.normalize(rest));
}

function join(...paths) {
  for (const path of paths) validateString(path, 'path');
  const [first = '', ...others] = paths.filter((path) => path !== '');
  const { device, rest } = split(first);
  return toBackward(device + posix.join(rest || (device && others.length > 0 ? '/' : ''), ...others.map(toForward)));
}

function resolve(...paths) {
  const parts = paths.map((path, index) => split(path, `paths[${index}]`));
  const device = parts.findLast((part) => part.device !== '')?.device ?? '';
  const onDevice = parts.filter((part) => part.device === '' || part.device.toLowerCase() === device.toLowerCase());
  return toBackward(device + posix.resolve(...onDevice.map((part) => part.rest)));
}

function relative(from, to) {
  const [start, end] = [split(resolve(from).toLowerCase()), split(resolve(to).toLowerCase())];
  if (start.device !== end.device) return resolve(to);
  // Names are compared without their case, but given with it.
  const route = posix.relative(start.rest, end.rest);
  const [ascent] = /^(?:\.\.(?:\/|$))*/.exec(route);
  const target = resolve(to);
  return toBackward(ascent) + target.slice(target.length - (route.length - ascent.length));
}

// The parts keep the slashes that the path has.
function parse(path) {
  const { device, rest } = split(path);
  const { root, dir, base, ext, name } = posix.parse(rest);
  return {
    root: path.slice(0, device.length + root.length),
    dir: path.slice(0, device.length + dir.length),
    base,
    ext,
    name,
  };
}

function format(parts) {
  validateObject(parts, 'pathObject');
  const base = posix.format({ ...parts, root: '', dir: '' });
  return parts.dir && parts.dir !== parts.root ? `${parts.dir}\\${base}` : (parts.root ?? '') + base;
}

function toNamespacedPath(path) {
  const { device, rest } = split(resolve(path));
  if (device === '' || device.startsWith('//?')) return resolve(path);
  return toBackward(`//?/${device.replace(/^\/\//, 'UNC/')}${rest}`);
}

module.exports = {
  resolve,
  normalize,
  isAbsolute: (path) => split(path).rest.startsWith('/'),
  join,
  relative,
  toNamespacedPath,
  dirname: (path) => parse(path).dir || '.',
  basename: (path, suffix) => posix.basename(split(path).rest, suffix),
  extname: (path) => parse(path).ext,
  format,
  parse,
  matchesGlob: (path, pattern) => posix.matchesGlob(toForward(path), toForward(pattern)),
  sep: '\\',
  delimiter: ';',
  posix,
};
module.exports.win32 = module.exports;
