const start = Date.now();
setTimeout(() => console.log('timer'), 10).unref();
function poll() {
  if (Date.now() - start < 20) setImmediate(poll);
  else console.log('done');
}
poll();

/* expected
5: immediate "done"; may run
unknown at 4: this depends on the clock, which is not known here, so both ways are followed
unknown at 4: this may repeat any number of times, so nothing after its first rounds is certain
complete: false
*/
