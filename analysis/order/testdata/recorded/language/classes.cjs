class Shape {
  static count = 0;
  static #secret = 'hidden';
  static {
    console.log('static block', this.name, Shape.#secret);
  }
  #sides;
  label = `shape ${++Shape.count}`;
  constructor(sides) {
    this.#sides = sides;
    console.log('building', new.target.name, this.describe());
  }
  get sides() {
    return this.#sides;
  }
  set sides(value) {
    this.#sides = this.#checked(value);
  }
  #checked(value) {
    return Math.max(3, value);
  }
  describe() {
    return `${this.label} with ${this.sides} sides`;
  }
  static isShape(value) {
    return #sides in value;
  }
}
class Square extends Shape {
  colour = 'red';
  constructor() {
    super(4);
  }
  describe() {
    return `${super.describe()}, ${this.colour}`;
  }
}
const square = new Square();
square.sides = 1;
console.log(square.describe(), Shape.isShape(square), Shape.isShape({}), Square.count, square);
class NotFound extends Error {
  name = 'NotFound';
}
const error = new NotFound('gone', { cause: 404 });
console.log(`${error}`, error.cause, error instanceof Error, Object.keys(error));
function Legacy(value) {
  this.value = value;
}
Legacy.prototype.double = function () {
  return this.value * 2 + arguments.length;
};
const Bound = Legacy.bind(null, 21);
console.log(new Bound().double(0), Bound.name, Legacy.length, new Legacy(1));
const frozen = Object.freeze({ nested: [1] });
frozen.nested = null;
frozen.nested.push(2);
console.log(frozen, Object.isFrozen(frozen), Object.getOwnPropertyDescriptor(frozen, 'nested'));
const watched = new Proxy({}, { get: (_, key) => `read ${String(key)}`, set: (_, key) => !console.log('set', key) });
watched.x = watched.y;
console.log(watched.z);
