const fs = require('node:fs');
const { readFileSync: read, promises: { stat } } = fs;
const { promisify, inherits } = require('util');
const EventEmitter = require('events');
const library = require('./modules/common');
const vendor = require('vendor');

probe(read); // value: host fs.readFileSync
probe(stat); // value: host fs/promises.stat
probe(globalThis.setTimeout.bind(null)); // value: host setTimeout
probe(promisify(fs.readFile)('a')); // value: promise
probe(vendor.helper); // value: external
probe(undeclared); // value: external
probe([1].map(String).filter(Boolean)); // value: host Array#

probe(library); // value: function create
probe(library.attached); // value: function attached
probe(library().run); // value: function run

function shadows(setTimeout) {
  probe(setTimeout); // value: parameter
}

let lazy = null;
lazy ??= fetch('/a');
probe(lazy); // value: promise or nothing

let changing = 1;
changing = 2;
probe(changing); // value: primitive

let mixed = () => {};
mixed = vendor.other();
probe(mixed); // value: unknown

var first = second;
var second = first;
probe(first); // value: unknown

const settings = { retries: 3, delay: 5 };
tune(settings, (copy) => { copy.delay = 10; });
probe(settings.retries); // value: constant 3
probe(settings.delay); // value: unknown
probe({ retries: 3, ...vendor.options }.retries); // value: unknown
probe({ ...settings, delay: 1 }.retries); // value: constant 3

class Base extends EventEmitter {
  static of() {
    probe(this); // value: class Base
  }

  inherited() {}
}

class Derived extends Base {
  field = () => {};
  count = 0;

  constructor() {
    super();
    this.rebound = this.rebound.bind(this);
  }

  get answer() {
    return fetch('/answer');
  }

  rebound() {
    const self = this;
    probe(self.inherited); // value: function inherited
    probe(super.inherited); // value: function inherited
    probe(this.field); // value: function field
    probe(this.rebound); // value: function rebound
    probe(this.answer); // value: promise
    probe(this.emit); // value: host events#emit
    self.count++;
  }
}

const derived = new Derived();
derived.count = 5;
probe(derived.count); // writes: [57 76 81]

function Old() {}
inherits(Old, Base);
Old.prototype.method = function method() {
  probe(this.method); // value: function method
  probe(this.inherited); // value: function inherited
};

function Older() {}
Older.prototype = Object.create(Old.prototype);
probe(new Older().method); // value: function method

(function (host) {
  probe(host.queueMicrotask); // value: host queueMicrotask
})(window);

async function load() {
  const response = await fetch('/a');
  probe(response.json()); // value: promise
  probe((await import('./modules/barrel.mjs')).renamed); // value: function original
}

fetch('/a').then((response) => {
  probe(response.text()); // value: promise
});

const pool = new (require('pg').Pool)();
probe(pool.query('select 1')); // value: promise
probe(pool.query('select 1', () => {})); // value: unknown
probe(require('axios').create().get('/a')); // value: promise
probe($.getJSON); // value: host jquery.getJSON

new (require('koa'))().use((context, next) => {
  probe(next()); // value: promise
});
require('express')().use((req, res, next) => {
  probe(next()); // value: unknown
});
