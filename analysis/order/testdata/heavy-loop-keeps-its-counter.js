let done = 0;
function chunk() {
  const end = done + 5e7;
  for (; done < end; done++);
  console.log('counted to', done);
  if (done < 1e8) setImmediate(chunk);
}
chunk();
let skipping = 0;
for (; skipping <= 1e8; skipping++) if (skipping === 5e7) skipping = 2e8;
console.log(skipping);

/* expected
4: sync block; This loop holds the thread for about 50 ms.
5: sync "counted to 50000000"
10: sync block; This loop holds the thread for about 100 ms.
11: sync output
4: immediate block; This loop holds the thread for about 50 ms.
5: immediate "counted to 100000000"
complete: true
*/
