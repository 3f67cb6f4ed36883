const fs = require('fs');

exports.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms)); //» Promise ⇒ schedules · it returns a promise at once, which settles when the timer on line 3 has fired //» (resolve) => ⇒ runs now · a promise's executor runs at once, inside new Promise //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than its delay //» resolve ⇒ runs after sync code · timer, no sooner than its delay

exports.load = async () => {
  const text = await fs.promises.readFile('a'); //» await ⇒ runs after sync code · microtask, once the readFile on line 6 has finished //» readFile ⇒ schedules · it returns a promise at once, which settles when the readFile on line 6 has finished
  return JSON.parse(text);
};

function read(name) {
  return fs.readFileSync(name); //» readFileSync ⇒ blocks · no timer, I/O or event runs until it returns; fs/promises.readFile does not block
}

exports.settings = () => read('settings'); //» read ⇒ blocks · no timer, I/O or event runs during the readFileSync call on line 11

exports.cached = (cache, callback) => {
  if (cache.value) return callback(cache.value);
  fs.readFile('a', callback); //» readFile ⇒ its callback runs after sync code · I/O, once fs.readFile has finished //» callback ⇒ runs after sync code · I/O, once fs.readFile has finished
};
