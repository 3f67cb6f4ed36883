process.on('warning', (warning) => console.log(warning.name, warning.code, warning.message));
process.emitWarning('old', { type: 'DeprecationWarning', code: 'D1' });
process.emitWarning(new RangeError('odd'));
setTimeout(() => console.log('overflowed'), 2 ** 31);
setTimeout(() => {}, -1);
setTimeout(() => {}, -2);
setTimeout(() => {}, 'soon');
console.log('sync');
