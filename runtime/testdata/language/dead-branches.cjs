console.log('start');
for (let i = 0; i < 2; i++) {
  if (false) {
    if (i > 0) continue;
  }
  if (1 < 2) console.log(i);
  else if (i > 0) break;
}
outer: for (const name of ['a', 'b']) {
  while (0) if (name) continue outer;
  console.log(name);
}
for (let i = 0; i < 2; i++) {
  console.log('last', i);
  continue;
  if (i > 0) break;
}
console.log('end');
