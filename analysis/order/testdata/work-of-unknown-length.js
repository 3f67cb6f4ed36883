setTimeout(() => console.log('first'), 40);
/^(a+)+$/.test('a'.repeat(26) + '!');
setTimeout(() => {
  console.log('second');
  setTimeout(() => console.log('third'), 140);
  for (let i = 0; i < process.env.ROUNDS; i++);
  setTimeout(() => console.log('fourth'), 100);
}, 0);

/* expected
4: timer "second"; racing
1: timer "first"; racing
7: timer "fourth"; racing
5: timer "third"; racing
race of 3 and 1: the 40 ms timer and the 0 ms timer race: they are due so close together that a small delay swaps them
race of 7 and 5: the 140 ms timer and the 100 ms timer race: they are due so close together that a small delay swaps them
complete: true
*/
