setTimeout(() => console.log('timer'), 60);
console.log('start');
setImmediate(() => setImmediate(() => console.log('second turn')));
