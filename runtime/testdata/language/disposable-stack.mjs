const stack = new DisposableStack();
stack.use({ [Symbol.dispose]: () => console.log('used') });
stack.adopt('adopted', console.log);
for (const message of ['last', 'first']) {
  stack.defer(() => {
    throw new Error(message);
  });
}
const moved = stack.move();
try {
  moved.dispose();
} catch ({ name, error, suppressed }) {
  console.log(name, error.message, suppressed.message, stack.disposed, moved.disposed);
}
try {
  moved.defer(() => {});
} catch (error) {
  console.log(error.name);
}

const later = new AsyncDisposableStack();
later.defer(() => console.log('after the wait'));
later.use({ [Symbol.asyncDispose]: () => new Promise((resolve) => setTimeout(resolve)).then(() => console.log('waited')) });
await later.disposeAsync();
console.log(String(later));
