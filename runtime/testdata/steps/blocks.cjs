const start = Date.now();
setTimeout(() => console.log('late'), 100);
while (Date.now() - start < 400) {}
for (let i = 0; i < 1e9; i++) {}
setImmediate(() => {
  setTimeout(() => {});
  setImmediate(() => {});
});
