// Each loop is long enough to be handed over to package arithmetic, or must be refused by it.
const N = 10000;
function check(name, run) {
  try {
    console.log(name, run());
  } catch (error) {
    console.log(name, error.name);
  }
}

check('sum', () => {
  let sum = 0.1;
  for (let i = 0; i < 2e7; i++) sum += i;
  return sum;
});
check('inclusive, with a step', () => {
  let sum = 0;
  for (var i = 1; i <= 30001; i += 3) sum = sum + i;
  return [sum, i];
});
check('nested', () => {
  let primes = 0;
  for (let n = 2; n < 30000; n++) {
    let divisor = 2;
    while (divisor * divisor <= n) {
      if (n % divisor === 0) break;
      divisor++;
    }
    if (divisor * divisor <= n) continue;
    primes++;
  }
  return primes;
});
check('conditions', () => {
  let a = 0;
  let b = 0;
  let i = N;
  do {
    if ((i % 3 !== 0 && !(i % 5)) || i > 9000 || i == 7) a += i & 1 ? -i : i / 2;
    else if (i >= NaN || !(i <= 50)) b -= Math.max(i % 7, 3);
    else b++;
    i--;
  } while (i > 0 || i === -0);
  return [a, b, i];
});
check('bits', () => {
  let hash = 1;
  for (let i = 0; i < N; i++) {
    const mixed = (hash << 5) ^ (hash >>> 3) ^ (-i >> 1) ^ (hash * 1e12);
    hash = (Math.imul(mixed, 31) + i) | 0;
  }
  return hash;
});
check('Math', () => {
  let total = 0;
  let last = 1;
  for (let i = 0; i < N; i++) {
    total += Math.sqrt(i) + Math.round(-i / 2) + Math.floor(i * Math.PI) + Math.abs(-i % 2.5) + i ** 2;
    last = -i % 1;
  }
  return [total, last];
});
check('members', () => {
  const fixed = { rounds: N };
  let reads = 0;
  const counted = { get rounds() { return reads++ && N; } };
  let sum = 0;
  for (let i = 0; i < fixed.rounds; i++) sum += i;
  for (let i = -1; i < counted.rounds; i++) sum += i;
  return [sum, reads];
});
check('a string', () => {
  let text = '';
  for (let i = 0; i < N; i++) text += i;
  return text.length;
});
check('a constant', () => {
  const fixed = 1;
  for (let i = 0; i < N; i++) if (i > 9000) fixed += i;
});
check('not yet declared', () => {
  let sum = 0;
  for (let i = 0; i < N; i++) sum += i > N ? later : i;
  const later = 1;
  return sum;
});
check('another Math', () => {
  const Math = { sqrt: () => 1 };
  let sum = 0;
  for (let i = 0; i < N; i++) sum += Math.sqrt(i);
  return sum;
});
check('powers', () => {
  const pairs = [[1.1, 10], [10, 308], [10, 309], [1.05, -30], [-1.5, 7], [2, -1074], [-0, -1], [1, Infinity], [9, 0.5], [NaN, 0], ['2', 3]];
  return pairs.map(([base, exponent]) => [base ** exponent, Math.pow(base, exponent)].join()).concat(String(2n ** 70n));
});
