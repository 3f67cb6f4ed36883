console.log('slow starts');
Promise.resolve().then(() => console.log('tick 1')).then(() => console.log('tick 2')).then(() => console.log('tick 3'));
await null;
console.log('slow ends');
