const { EventEmitter } = require('events');
module.exports = class Queue extends EventEmitter {
  items = [];
  add(item) {
    this.items.push(item);
    process.nextTick(this.emit('added', item)); // want called-not-scheduled
  }
};
