setTimeout(() => console.log('never'), 0);
const again = () => Promise.resolve().then(again);
again();
console.log('sync');

/* expected
4: sync "sync"
unknown at 2: this repeats without letting any task run, and was not followed further
complete: false
*/
