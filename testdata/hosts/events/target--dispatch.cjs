process.on('uncaughtException', (error) => console.log('uncaught', error.message));

const target = new EventTarget();
target.addEventListener('save', (event) => {
  console.log('first', event.currentTarget === target, event.eventPhase, event.detail);
  target.addEventListener('save', () => console.log('added meanwhile'), { once: true });
  throw new Error('thrown');
});
target.addEventListener('save', { handleEvent: (event) => console.log('capture comes second', event.currentTarget) }, true);
target.addEventListener('save', async (event) => {
  event.preventDefault();
  console.log('third', event.currentTarget);
  throw new Error('rejected');
});
Promise.resolve().then(() => console.log('microtask'));
console.log(target.dispatchEvent(new CustomEvent('save', { detail: { id: 1 }, cancelable: true })));
console.log(target, new AbortController(), { nested: { deep: { signal: AbortSignal.abort() } } });
