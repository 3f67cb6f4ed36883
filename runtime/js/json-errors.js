'use strict';
// Finds what V8 would say about JSON that goja has refused.

const CONTEXT = 10;
const WORDS = { t: 'true', f: 'false', n: 'null' };

/** Reads as far as the first fault, and throws it. */
class Checker {
  #text;
  #at = 0;

  constructor(text) {
    this.#text = text;
  }

  check() {
    this.#value();
    if (this.#peek() !== undefined) this.#fail('Unexpected non-whitespace character after JSON');
  }

  #take(pattern) {
    pattern.lastIndex = this.#at;
    const found = pattern.test(this.#text);
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  #peek() {
    this.#take(/[ \t\r\n]*/y);
    return this.#text[this.#at];
  }

  #accept(character) {
    const found = this.#peek() === character;
    if (found) this.#at++;
    return found;
  }

  #fail(complaint) {
    const lines = this.#text.slice(0, this.#at).split(/\r\n?|\n/);
    throw new SyntaxError(`${complaint} at position ${this.#at} (line ${lines.length} column ${lines.at(-1).length + 1})`);
  }

  #unexpected() {
    const text = this.#text;
    const at = this.#at;
    if (at >= text.length) throw new SyntaxError('Unexpected end of JSON input');
    if (['undefined', 'NaN', 'Infinity', '[object Object]'].includes(text)) throw new SyntaxError(`"${text}" is not valid JSON`);
    const isLong = text.length > 2 * CONTEXT;
    const start = isLong && at >= CONTEXT ? at - CONTEXT : undefined;
    const end = isLong && at < text.length - CONTEXT ? at + CONTEXT : undefined;
    const quoted = `${start === undefined ? '' : '...'}"${text.slice(start, end)}"${end === undefined ? '' : '...'}`;
    throw new SyntaxError(`Unexpected token '${text[at]}', ${quoted} is not valid JSON`);
  }

  #value() {
    const first = this.#peek();
    if (this.#accept('{')) this.#object();
    else if (this.#accept('[')) this.#array();
    else if (this.#accept('"')) this.#string();
    else if (first === '-' || (first >= '0' && first <= '9')) this.#number();
    else if (first in WORDS) this.#word(WORDS[first]);
    else this.#unexpected();
  }

  #word(word) {
    for (const character of word) {
      if (this.#text[this.#at] !== character) this.#unexpected();
      this.#at++;
    }
  }

  #object() {
    if (this.#accept('}')) return;
    let complaint = "Expected property name or '}' in JSON";
    do {
      if (!this.#accept('"')) this.#fail(complaint);
      this.#string();
      if (!this.#accept(':')) this.#fail("Expected ':' after property name in JSON");
      this.#value();
      complaint = 'Expected double-quoted property name in JSON';
    } while (this.#accept(','));
    if (!this.#accept('}')) this.#fail("Expected ',' or '}' after property value in JSON");
  }

  #array() {
    if (this.#accept(']')) return;
    do this.#value();
    while (this.#accept(','));
    if (!this.#accept(']')) this.#fail("Expected ',' or ']' after array element in JSON");
  }

  #string() {
    this.#take(/(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*/y);
    if (this.#take(/"/y)) return;
    if (this.#at === this.#text.length) this.#fail('Unterminated string in JSON');
    if (this.#take(/\\u[\da-fA-F]*/y)) this.#fail('Bad Unicode escape in JSON');
    this.#fail(this.#take(/\\/y) ? 'Bad escaped character in JSON' : 'Bad control character in string literal in JSON');
  }

  #number() {
    this.#take(/-/y);
    if (!this.#take(/0|[1-9]\d*/y)) this.#fail('No number after minus sign in JSON');
    if (/\d/.test(this.#text[this.#at])) this.#fail('Unexpected number in JSON');
    if (this.#take(/\./y) && !this.#take(/\d+/y)) this.#fail('Unterminated fractional number in JSON');
    if (this.#take(/[eE][+-]?/y) && !this.#take(/\d+/y)) this.#fail('Exponent part is missing a number in JSON');
  }
}

function explainParse(error, text) {
  if (error instanceof SyntaxError) new Checker(String(text)).check();
  throw error;
}

/** Gives the steps from the first object of a circle back to itself, or undefined. */
function findCircle(value, key, path) {
  if (value === null || typeof value !== 'object' || typeof value.toJSON === 'function') return undefined;
  const steps = [...path, { key, value }];
  const start = path.findIndex((step) => step.value === value);
  if (start >= 0) return steps.slice(start);
  for (const [name, child] of Object.entries(value)) {
    const circle = findCircle(child, Array.isArray(value) ? `index ${name}` : `property '${name}'`, steps);
    if (circle) return circle;
  }
  return undefined;
}

function explainStringify(error, value) {
  const circle = error?.message === 'Converting circular structure to JSON' && findCircle(value, '', []);
  if (!circle) throw error;
  const object = (step) => `object with constructor '${step.value.constructor?.name ?? 'Object'}'`;
  const between = circle.slice(1, -1).map((step) => `|     ${step.key} -> ${object(step)}`);
  if (between.length > 2) between.splice(1, between.length - 2, '|     ...');
  const lines = [error.message, `--> starting at ${object(circle[0])}`, ...between, `--- ${circle.at(-1).key} closes the circle`];
  throw new TypeError(lines.join('\n    '));
}

module.exports = { explainParse, explainStringify };
