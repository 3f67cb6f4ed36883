function kind() { return typeof this; }
console.log(kind.call(1n));
console.log(1n > '0.5');
try { console.log(4n >>> 1n); } catch (error) { console.log(error.name); }
