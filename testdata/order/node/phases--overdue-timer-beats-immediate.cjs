setImmediate(() => console.log('immediate'));
setTimeout(() => console.log('timer'), 5);
for (const until = Date.now() + 40; Date.now() < until; );
