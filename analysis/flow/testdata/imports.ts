import anonymous, { renamed, viaStar, all } from './modules/barrel.mjs';
import common, { attached } from './modules/common.js';
import { Store } from './modules/source.mjs';
import * as timers from 'node:timers/promises';

probe(renamed); // value: function original
probe(viaStar); // value: function viaStar
probe(all.original); // value: function original
probe(anonymous); // value: function default
probe(common); // value: function create
probe(attached); // value: function attached
probe(timers.setTimeout); // value: host timers/promises.setTimeout

class Controller {
  constructor(private readonly store: Store, private readonly stores: Store[]) {}

  list() {
    probe(this.store.save); // value: function save
    probe(this.stores.save); // value: unknown
  }
}
