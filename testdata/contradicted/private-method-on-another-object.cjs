class Stamp extends function (target) { return target; } { #mark() {} static has(o) { return #mark in o; } }
console.log(Stamp.has(new Stamp({})));
