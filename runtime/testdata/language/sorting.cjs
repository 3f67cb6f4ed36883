let seed = 1;
const next = () => (seed = (seed * 48271) % 2147483647);

for (const length of [0, 1, 2, 3, 5, 9, 20, 63]) {
  const comparisons = [];
  Array.from({ length }, () => next() % 30).sort((a, b) => {
    comparisons.push(`${a}:${b}`);
    return a - b;
  });
  console.log(comparisons.join(' '));
}

const long = Array.from({ length: 500 }, (_, index) => ({ index, key: next() % 10 }));
console.log(long.toSorted((a, b) => a.key - b.key).map((item) => item.index).join());
console.log(long.toSorted((a, b) => a.key > b.key).every((item, index) => item.index === index));
console.log([3, , undefined, 1, 2].sort((a, b) => a - b), [3, , 1].toSorted((a, b) => b - a), [1, 2, 3].sort(() => -1));
try {
  Object.freeze([2, 1]).sort((a, b) => a - b);
} catch (error) {
  console.log(error.name, Array.prototype.sort.length);
}
