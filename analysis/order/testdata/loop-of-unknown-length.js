let total = 0;
for (const argument of process.argv) {
  console.log('an argument');
  total += argument.length;
}
console.log('counted');
for (const argument of process.argv) setTimeout(() => console.log('later'), 0);
console.log('scheduled');

/* expected
3: sync "an argument"; may run; may repeat
6: sync "counted"
8: sync "scheduled"; may run
7: timer "later"; may run; may repeat
unknown at 7: this depends on argv, which is not known here, so both ways are followed
unknown at 7: this may repeat any number of times, so nothing after its first rounds is certain
complete: false
*/
