'use strict';

// AssertionError, and the messages that it makes up where the program gives none.

const inspect = require('node/inspect');

const LONGEST_INLINE_PAIR = 12;
const HEADINGS = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};

const isObject = (value) => value !== null && (typeof value === 'object' || typeof value === 'function');

function show(value) {
  return inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: Infinity,
    sorted: true,
    getters: true,
  });
}

// Marks the lines that only one side has. Lines that differ by a trailing comma alone count as shared.
function diffLines(actual, expected) {
  const same = (a, e) => actual[a].replace(/,$/, '') === expected[e].replace(/,$/, '');
  const shared = Array.from({ length: actual.length + 1 }, () => new Uint32Array(expected.length + 1));
  for (let a = actual.length - 1; a >= 0; a--) {
    for (let e = expected.length - 1; e >= 0; e--) {
      shared[a][e] = same(a, e) ? shared[a + 1][e + 1] + 1 : Math.max(shared[a + 1][e], shared[a][e + 1]);
    }
  }
  const lines = [];
  for (let a = 0, e = 0; a < actual.length || e < expected.length; ) {
    const bothRemain = a < actual.length && e < expected.length;
    if (bothRemain && same(a, e)) {
      lines.push(`  ${actual[a].endsWith(',') ? actual[a] : expected[e]}`);
      a++;
      e++;
    } else if (e === expected.length || (bothRemain && shared[a + 1][e] >= shared[a][e + 1])) {
      lines.push(`+ ${actual[a++]}`);
    } else {
      lines.push(`- ${expected[e++]}`);
    }
  }
  return lines.join('\n');
}

// A caret under the first character at which two short strings differ.
function caretFor(left, right) {
  const at = [...left].findIndex((character, index) => character !== right[index]);
  return at >= 3 && left.length + right.length <= 80 ? `\n${' '.repeat(at + 2)}^` : '';
}

function differenceMessage(actual, expected, operator, custom) {
  const [left, right] = [show(actual), show(expected)];
  const comparesIdentity = operator === 'strictEqual' && isObject(actual) && isObject(expected);
  const heading =
    custom ?? (comparesIdentity ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator]);
  const isSimple = !left.includes('\n') && !right.includes('\n') && !(isObject(actual) && isObject(expected));
  const quotes = [actual, expected].filter((value) => typeof value === 'string').length * 2;
  if (isSimple && left.length + right.length - quotes <= LONGEST_INLINE_PAIR && (actual !== 0 || expected !== 0)) {
    return `${heading}\n\n${left} !== ${right}\n`;
  }
  if (left === right) return `${custom ?? 'Values have same structure but are not reference-equal:'}\n\n${left}\n`;
  const caret = isSimple && quotes === 4 ? caretFor(left, right) : '';
  return `${heading}\n+ actual - expected\n\n${diffLines(left.split('\n'), right.split('\n'))}${caret}\n`;
}

function messageFor({ actual, expected, operator, message }) {
  const showsDifference = operator in HEADINGS && !operator.startsWith('not');
  if (showsDifference) return differenceMessage(actual, expected, operator, message ?? undefined);
  if (message != null) return String(message);
  const text = show(actual);
  if (operator === 'deepEqual') {
    return `Expected values to be loosely deep-equal:\n\n${text}\n\nshould loosely deep-equal\n\n${show(expected)}`;
  }
  if (!(operator in HEADINGS)) return `${text} ${operator} ${show(expected)}`;
  const comparesIdentity = operator === 'notStrictEqual' && isObject(actual);
  const heading = comparesIdentity ? 'Expected "actual" not to be reference-equal to "expected":' : HEADINGS[operator];
  if (operator === 'notDeepEqual') return `${heading}\n\n${text}`;
  return text.includes('\n') ? `${heading}\n\n${text}\n` : `${heading}${text.length > 5 ? '\n\n' : ' '}${text}`;
}

module.exports = class AssertionError extends Error {
  constructor(options) {
    super(messageFor(options));
    const { actual, expected, operator, generatedMessage = !options.message } = options;
    Object.defineProperty(this, 'name', { value: 'AssertionError', writable: true, configurable: true });
    Object.assign(this, { generatedMessage, code: 'ERR_ASSERTION', actual, expected, operator, diff: 'simple' });
    this.stack = this.toString() + this.stack.slice(this.stack.indexOf(this.message) + this.message.length);
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  [inspect.custom](_depth, options) {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
};
