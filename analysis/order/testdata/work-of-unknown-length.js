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
race of 3 and 1: the 0 ms timer and the 40 ms timer race: how long line 2 holds the thread is not known
race of 7 and 5: the 100 ms timer and the 140 ms timer race: how long line 6 holds the thread is not known
complete: true
*/
