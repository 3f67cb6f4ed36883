'use strict';
// Regular expressions with the flag d. goja does not say where a group matched, so each group starts
// with another one that captures the rest of the input: (a|b) becomes ((?=([^]*))(?:a|b)).

const Base = globalThis.RegExp;
const TOKEN = /\\\d+|\\[^]|\[(?:\\[^]|[^\]])*\]|\(\?<[^=!][^>]*>|\(\??|\)/g;

function withProbes(source) {
  const names = [undefined];
  const closers = [];
  const probed = source.replace(TOKEN, (token) => {
    if (/^\\[1-9]/.test(token)) return `\\${token.slice(1) * 2 - 1}`;
    if (token === ')') return closers.pop();
    if (token[0] !== '(') return token;
    closers.push(token === '(?' ? ')' : '))');
    if (token === '(?') return token;
    names.push(token === '(' ? undefined : token.slice(3, -1));
    return `${token}(?=([^]*))(?:`;
  });
  return { probed, names };
}

class RegExp extends Base {
  #probe;
  #names;
  #hasIndices;

  constructor(pattern, flags) {
    super(pattern, flags.replace('d', ''));
    const { probed, names } = withProbes(this.source);
    this.#probe = new Base(probed, `${flags.replace(/[dgy]/g, '')}y`);
    this.#names = names;
    this.#hasIndices = flags.includes('d');
  }

  get hasIndices() {
    return #hasIndices in this && this.#hasIndices;
  }

  get flags() {
    return `${this.hasIndices ? 'd' : ''}${super.flags}`;
  }

  toString() {
    return `/${this.source}/${this.flags}`;
  }

  exec(text) {
    const match = super.exec(text);
    if (match === null || !this.hasIndices) return match;
    this.#probe.lastIndex = match.index;
    const probed = this.#probe.exec(match.input);
    match.indices = Array.from(match, (group, index) => {
      if (group === undefined) return undefined;
      const start = index === 0 ? match.index : match.input.length - probed[index * 2].length;
      return [start, start + group.length];
    });
    match.indices.groups = match.groups && Object.create(null);
    this.#names.forEach((name, index) => {
      if (name !== undefined) match.indices.groups[name] = match.indices[index];
    });
    return match;
  }
}

module.exports = function createRegExp(pattern, flags) {
  return typeof flags === 'string' && flags.includes('d') ? new RegExp(pattern, flags) : new Base(pattern, flags);
};
