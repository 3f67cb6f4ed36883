let fired = false;
setTimeout(() => { fired = true; });
for (let i = 0; i < 10 && !fired; i++) await Promise.resolve();
console.log('flushed');
