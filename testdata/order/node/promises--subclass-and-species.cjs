class Tracked extends Promise {
  constructor(executor) {
    super(executor);
    console.log('constructed');
  }
}
const tracked = Tracked.resolve(1).finally(() => console.log('finally'));
console.log(tracked instanceof Tracked, Promise.resolve(tracked) === tracked);
(async () => console.log('awaited', await tracked))();
let chain = Promise.resolve();
for (let tick = 1; tick < 9; tick++) chain = chain.then(() => console.log('tick', tick));
