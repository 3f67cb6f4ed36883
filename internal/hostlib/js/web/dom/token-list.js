'use strict';
// element.classList.

const { slots, failure, domError } = require('web/idl');
const { attributeOf, setAttribute, tokensOf, splitTokens } = require('web/dom/attributes');
const { makeListLike, withLiveItems } = require('web/dom/collections');

function checked(method, value) {
  const place = `DOMTokenList.${method}`;
  const token = `${value}`;
  if (token === '') throw domError('SyntaxError', failure(place, 'The token provided must not be empty.'));
  if (splitTokens(token)[0] === token) return token;
  const reason = `The token provided ('${token}') contains HTML space characters, which are not valid in tokens.`;
  throw domError('InvalidCharacterError', failure(place, reason));
}

// The attribute is written even when the tokens are the same, which an observer sees.
function update(list, tokens) {
  const { record, name } = list[slots];
  if (tokens.length > 0 || record.attributes.has(name))
    setAttribute(record, name, Array.from(new Set(tokens)).join(' '));
}

class DOMTokenList {
  get value() {
    return attributeOf(this[slots].record, this[slots].name) ?? '';
  }

  set value(text) {
    setAttribute(this[slots].record, this[slots].name, `${text}`);
  }

  toString() {
    return this.value;
  }

  contains(token) {
    return this[slots].items().includes(`${token}`);
  }

  add(...tokens) {
    update(this, [...this[slots].items(), ...tokens.map((token) => checked('add', token))]);
  }

  remove(...tokens) {
    const unwanted = tokens.map((token) => checked('remove', token));
    const kept = this[slots].items().filter((token) => !unwanted.includes(token));
    update(this, kept);
  }

  toggle(token, force) {
    const had = this.contains(checked('toggle', token));
    const wanted = force === undefined ? !had : Boolean(force);
    if (wanted && !had) this.add(token);
    if (had && !wanted) this.remove(token);
    return wanted;
  }

  replace(token, replacement) {
    const [from, to] = [checked('replace', token), checked('replace', replacement)];
    if (!this.contains(from)) return false;
    const replaced = this[slots].items().map((each) => (each === from ? to : each));
    update(this, replaced);
    return true;
  }
}

makeListLike(DOMTokenList, true);

function tokenListOf(record, name) {
  const list = new DOMTokenList();
  list[slots] = { record, name, items: () => tokensOf(record, name) };
  return withLiveItems(list);
}

module.exports = { DOMTokenList, tokenListOf };
