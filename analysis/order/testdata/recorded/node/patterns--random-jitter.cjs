const sleep = (ms) => new Promise((r) => setTimeout(r, ms));
(async () => {
  for (let i = 0; i < 5; i++) {
    await sleep(10 + Math.random() * 10);
    console.log('try', i);
  }
})();
setTimeout(() => console.log('late'), 300);
