const openedAt = Date.now();

setTimeout(() => console.log('due at 100 ms, ran late:', Date.now() - openedAt >= 400), 100);
setTimeout(() => console.log('due at 2000 ms'), 2000);

while (Date.now() - openedAt < 400) {}
console.log('the stack is free');
