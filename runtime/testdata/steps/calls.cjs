const each = require('each');

function weigh(parcel) {
  return parcel.items.length;
}

const parcel = { items: ['lamp'], get total() { throw new Error('a preview must not call this'); } };
const alias = parcel;
setTimeout(function ship() {
  parcel.items.forEach((item) => console.log(item, weigh(alias)));
}, 5);
each(new Map([['key', new Set([1])]]), function visit(map) {
  throw map;
});
