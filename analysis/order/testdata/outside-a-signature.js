Array.prototype.last = function () { return this[this.length - 1]; };
console.log([1, 2].last());
[].forEach.call({ get length() { console.log('read'); return 0; } }, () => {});
console.log('not predicted');

/* expected
2: sync "2"
unknown at 3: this call of [].forEach.call is not modelled, so what follows is not predicted
complete: false
*/
