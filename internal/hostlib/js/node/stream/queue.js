'use strict';

// A stream's buffered chunks. Taking the first one costs the same however many there are, unlike with an array.
module.exports = class Queue {
  #items = [];
  #start = 0;

  get length() {
    return this.#items.length - this.#start;
  }

  get first() {
    return this.#items[this.#start];
  }

  push(item) {
    this.#items.push(item);
  }

  unshift(item) {
    if (this.#start > 0) this.#items[--this.#start] = item;
    else this.#items.unshift(item);
  }

  shift() {
    const item = this.first;
    this.#items[this.#start++] = undefined;
    if (this.#start * 2 > this.#items.length) {
      this.#items = this.toArray();
      this.#start = 0;
    }
    return item;
  }

  toArray() {
    return this.#items.slice(this.#start);
  }

  takeAll() {
    return this.#items.splice(this.#start);
  }
};
