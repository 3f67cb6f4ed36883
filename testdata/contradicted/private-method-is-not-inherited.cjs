class A { #m() {} static has(o) { return #m in o; } }
console.log(A.has(Object.create(new A())), A.has(A.prototype), A.has(Object.setPrototypeOf(new A(), null)));
