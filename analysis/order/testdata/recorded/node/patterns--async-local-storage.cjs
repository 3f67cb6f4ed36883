const { AsyncLocalStorage } = require('node:async_hooks');
const als = new AsyncLocalStorage();
for (const id of [1, 2])
  als.run(id, async () => {
    await null;
    setTimeout(() => console.log(als.getStore()), id * 40);
  });
console.log(als.getStore());
