const { EventEmitter } = require('events');
class Doc extends EventEmitter {
  constructor(text) { super(); this.load(text, true); }
  load(text, silent) {
    this.text = text;
    if (!silent) this.emit('load', text);
  }
}
const doc = new Doc('a');
doc.on('load', console.log);
module.exports = doc;
