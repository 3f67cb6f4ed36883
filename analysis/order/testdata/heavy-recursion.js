const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
setTimeout(() => console.log('timer'), 0);
console.log(fibonacci(10));
console.log(fibonacci(40));

/* expected
3: sync "55"
4: sync output
2: timer "timer"
complete: true
*/
