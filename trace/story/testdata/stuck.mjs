async function wait() {
  await new Promise(() => {});
}
wait();

// want: wait is paused on line 2, waits for new Promise(() => {})
// want: never-resumed leads to: `wait` pauses on line 2
