export function runAll(jobs: Array<() => Promise<void>>) {
  let active = 0;
  let next = 0;
  function fill() {
    while (active < 4 && next < jobs.length) {
      active++;
      jobs[next++]().catch(console.error).finally(() => {
        active--;
        if (next < jobs.length) fill();
      });
    }
  }
  fill();
}
