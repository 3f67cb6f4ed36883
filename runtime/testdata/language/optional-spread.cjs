const options = { list(...items) { return [this === options, ...items].join(); } };
const call = (...args) => [options.onDone?.(...args), options.list?.(...args), options.absent?.deep.call(...args), 'end'];
console.log(call(1, 2));
