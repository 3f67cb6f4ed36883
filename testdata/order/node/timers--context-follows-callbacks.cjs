const { AsyncLocalStorage } = require('node:async_hooks');

const storage = new AsyncLocalStorage();
const gate = storage.run('maker', () => new Promise((resolve) => setTimeout(resolve, 50)));
for (const name of ['a', 'b']) {
  storage.run(name, async () => {
    const interval = setInterval(() => {
      console.log('interval', storage.getStore());
      clearInterval(interval);
    }, 5);
    await gate;
    console.log('await', storage.getStore());
  });
}
