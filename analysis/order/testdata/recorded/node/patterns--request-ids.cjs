const { randomUUID } = require('crypto');
const pend = new Map();
const call = (m, ms) =>
  new Promise((r) => {
    const id = randomUUID();
    pend.set(id, r);
    setTimeout(() => reply(id, m), ms);
  });
function reply(id, m) {
  pend.get(id)(m);
  pend.delete(id);
}
call('slow', 70).then((v) => console.log(v));
call('fast', 10).then((v) => console.log(v));
console.log('sent');
