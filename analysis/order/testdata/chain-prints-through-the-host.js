const end = Date.now() + 60;
function spin() {
  process.nextTick(console.log, 'round');
  if (Date.now() < end) process.nextTick(spin);
}
spin();

/* expected
3: nextTick "round"
3: nextTick "round"
3: nextTick "round"; repeats without letting any task run
unknown at 4: this repeats without letting any task run, and was not followed further
complete: false
*/
