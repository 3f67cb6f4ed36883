setTimeout(() => setTimeout(() => console.log('10 + 10'), 10), 10);
setTimeout(() => console.log('21'), 21);
