function* nat() {
  let n = 0;
  try {
    while (true) {
      console.log('gen', n);
      yield n++;
    }
  } finally {
    console.log('closed');
  }
}
queueMicrotask(() => console.log('micro'));
console.log(
  nat()
    .filter((n) => n % 2)
    .map((n) => n * n)
    .take(2)
    .toArray(),
);
