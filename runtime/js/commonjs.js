'use strict';
// require and module, as a CommonJS file sees them.

const cache = Object.create(null);
let main;

class Module {
  #parent;

  constructor(filename, parent) {
    this.id = filename;
    this.path = binding.directoryOf(filename);
    this.exports = {};
    this.filename = filename;
    this.loaded = false;
    this.children = [];
    this.paths = [];
    this.#parent = parent;
  }

  get parent() {
    return this.#parent;
  }

  require(specifier) {
    return load(resolve(this, specifier), this);
  }
}

function resolve(module, specifier) {
  if (typeof specifier !== 'string') throw require('node/errors').invalidArgType('id', 'string', specifier);
  return binding.resolveRequire(module.filename, specifier);
}

function requireOf(module) {
  const require = (specifier) => module.require(specifier);
  require.resolve = (specifier) => {
    const id = resolve(module, specifier);
    return id.startsWith('node:') ? specifier : id;
  };
  require.main = main;
  require.cache = cache;
  return require;
}

function parseJSON(text, filename) {
  try {
    return JSON.parse(text);
  } catch (error) {
    error.message = `${filename}: ${error.message}`;
    throw error;
  }
}

function evaluate(module) {
  cache[module.filename] = module;
  try {
    const json = binding.loadFile(module, requireOf(module));
    if (json !== undefined) module.exports = parseJSON(json, module.filename);
    module.loaded = true;
  } finally {
    if (!module.loaded) delete cache[module.filename];
  }
  return module.exports;
}

function load(id, parent) {
  if (id.startsWith('node:')) return binding.loadBuiltin(id);
  if (id in cache) return cache[id].exports;
  const module = new Module(id, parent);
  parent?.children.push(module);
  return evaluate(module);
}

function runMain(filename) {
  main = new Module(filename, null);
  main.id = '.';
  return evaluate(main);
}

module.exports = { load, runMain, createRequire: (filename) => requireOf(new Module(filename)) };
