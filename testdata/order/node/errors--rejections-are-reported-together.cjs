process.on('unhandledRejection', (reason) => {
  console.log('unhandled', reason);
  if (reason === 'a') second.catch(() => console.log('caught b'));
  process.nextTick(() => console.log('tick after', reason));
});
Promise.reject('a');
const second = Promise.reject('b');
