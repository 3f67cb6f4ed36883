process.once('SIGTERM', (name) => {
  console.log('got', name);
  clearTimeout(work);
});
const work = setTimeout(() => console.log('never'), 1000);
process.kill(process.pid, 'SIGTERM');
console.log('sent');
