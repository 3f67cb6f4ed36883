const show = (...values) => console.log(values.map(String).join(' | '));
show(
  1 + '2',
  '3' * '4',
  [] + {},
  [1, [2, 3]] + '',
  null + 1,
  undefined + 1,
  true + true,
  +'',
  +' 0x1f ',
  +'1e3',
  +'1_0',
);
show(
  null == 0,
  null >= 0,
  '' == 0,
  '0' == false,
  [] == false,
  NaN != NaN,
  undefined == null,
  'a' < 'B',
  '10' < '9',
  10 < '9',
);
show(-7 % 3, 2 ** 10, (7 / 2) | 0, -1 >>> 28, 1 << 31, ~5, 5 & -2, 1 / -0, 0.1 + 0.2, 1e21, 1e-7, 123456789.125);
show(typeof null, typeof show, typeof Symbol(), typeof 1n, typeof class {}, void 0, (1, 2), 0 ?? 1, '' || null, 1 && 0);
show(
  (2.5).toFixed(0),
  (1.005).toFixed(2),
  (255).toString(16),
  parseInt('12px'),
  parseFloat('.5e1x'),
  Math.round(-2.5),
  Math.max(),
);
const money = { valueOf: () => 5, toString: () => 'five', [Symbol.toStringTag]: 'Money' };
show(money + 1, `${money}`, money > 4, Object.prototype.toString.call(money), 'valueOf' in money, [] instanceof Object);
let a = null;
a ??= 2;
a **= 3;
a ||= 9;
a &&= a - 1;
show(a++, ++a, a--, a, delete money.valueOf, money?.missing?.(), money.toString?.());
