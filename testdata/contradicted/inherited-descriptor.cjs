RegExp.prototype.set = (value) => console.log('set', value);
Object.defineProperty({}, 'x', new RegExp()).x = 1;
console.log('end');
