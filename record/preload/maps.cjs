// Which files are the user's, and the source maps that exist only in memory, because a loader or a test runner made them.
'use strict';

const Module = require('node:module');
const vm = require('node:vm');
const { intercept, write } = require('./log.cjs');

// record/sources.go has the same patterns, for the files that a source map names.
const IS_PATH = /^(file:|\/|\\\\|[A-Za-z]:[\\/])/;
const IS_INSTALLED = /[\\/](node_modules|\.yarn|corepack|\.pnp\.[\w.]+)([\\/]|$)/;
const MAP_COMMENT = '//# sourceMappingURL=';

/** @param {string} file */
const isUsers = (file) => IS_PATH.test(file) && !IS_INSTALLED.test(file) && !file.startsWith(__dirname);

/** @type {Set<string>} */
const announced = new Set();

/** Logs the map that Node has for a file, as it does under tsx, before anything refers to the file. @param {string} file */
function announce(file) {
  if (announced.has(file)) return;
  announced.add(file);
  const map = Module.findSourceMap(file)?.payload;
  const text = map ? JSON.stringify(map) : vitestMap(file);
  if (typeof text === 'string') write({ kind: 'map', file, text });
}

/** Since version 5, Vitest keeps a module's map beside its code, and not in it. @param {string} file */
function vitestMap(file) {
  const modules = globalThis.__vitest_worker__?.evaluatedModules;
  const id =
    modules && (file.startsWith('file:') ? require('node:url').fileURLToPath(file).replaceAll('\\', '/') : file);
  return modules?.getModuleById?.(id)?.meta?.sourceMap;
}

/** Logs the map at the end of code that is about to be compiled. @param {unknown} code @param {unknown} file */
function announceInline(code, file) {
  if (typeof code !== 'string' || typeof file !== 'string' || announced.has(file) || !isUsers(file)) return;
  const start = code.lastIndexOf(`${MAP_COMMENT}data:`);
  if (start < 0) return;
  announced.add(file);
  write({ kind: 'map', file, text: code.slice(start + MAP_COMMENT.length).split(/\s/, 1)[0] });
}

// Vitest and Jest compile with vm. The options are the last argument, and may be only the file's name.
const announceArguments = (/** @type {any[]} */ args) => announceInline(args[0], args.at(-1)?.filename ?? args[1]);
for (const name of ['runInThisContext', 'runInContext', 'compileFunction']) {
  intercept(vm, name, function passOn(original, receiver, args) {
    announceArguments(args);
    return Reflect.apply(original, receiver, args);
  });
}
vm.Script = new Proxy(vm.Script, {
  construct(original, args, subclass) {
    announceArguments(args);
    return Reflect.construct(original, args, subclass);
  },
});

// ts-node and @babel/register hand their output to _compile. Without such a hook the original is given out,
// so that the stack of a plain program's error has no frame of ours.
const { _compile: compile } = Module.prototype;
const plainLoader = Module._extensions['.js'];
const watchedCompile = new Proxy(compile, {
  apply: function passOn(original, receiver, args) {
    announceInline(args[0], args[1]);
    return Reflect.apply(original, receiver, args);
  },
});
Object.defineProperty(Module.prototype, '_compile', {
  get: () => (Module._extensions['.js'] === plainLoader && !Module._extensions['.ts'] ? compile : watchedCompile),
  set(value) {
    Object.defineProperty(this, '_compile', { value, writable: true, configurable: true, enumerable: true });
  },
});

module.exports = { isUsers, announce };
