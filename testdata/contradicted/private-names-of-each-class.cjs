const make = () => new (class { #secret() {} knows(other) { return #secret in other; } })();
console.log(make().knows(make()));
