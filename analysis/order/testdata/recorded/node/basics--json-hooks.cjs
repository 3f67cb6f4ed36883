const o = {
  a: 1,
  d: new Date(0),
  s: {
    toJSON() {
      console.log('toJSON');
      return 'x';
    },
  },
  u: undefined,
};
const t = JSON.stringify(o, (k, v) =>
  typeof v === 'number' ? v * 2 : v,
);
setTimeout(() =>
  console.log(
    JSON.parse(
      t,
      (k, v) => (k && console.log('revive', k), v),
    ),
  ),
);
console.log(t);
