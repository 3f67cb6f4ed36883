'use strict';
// JSON.parse for a reviver that takes the text of each primitive: (key, value, { source }) => BigInt(source).

const TOKENS = /"(?:[^"\\]|\\.)*"|[{}[\]]|[^\s,:{}[\]]+/g;

/** Reads valid JSON into a tree: the text of a primitive, or a Map of an array's or an object's members. */
function sourcesOf(tokens, token) {
  if (token !== '[' && token !== '{') return token;
  const members = new Map();
  for (let next = tokens.pop(); next !== ']' && next !== '}'; next = tokens.pop()) {
    if (token === '[') members.set(`${members.size}`, sourcesOf(tokens, next));
    else members.set(JSON.parse(next), sourcesOf(tokens, tokens.pop()));
  }
  return members;
}

/** InternalizeJSONProperty. A value that the reviver has replaced on its way has no source. */
function revive(holder, key, sources, reviver) {
  const value = holder[key];
  if (Object(value) === value) {
    const keys = Array.isArray(value) ? Array.from({ length: value.length }, (_, index) => `${index}`) : Object.keys(value);
    for (const name of keys) {
      const revived = revive(value, name, sources instanceof Map ? sources.get(name) : undefined, reviver);
      if (revived === undefined) Reflect.deleteProperty(value, name);
      else Reflect.defineProperty(value, name, { value: revived, writable: true, enumerable: true, configurable: true });
    }
  }
  const isAsRead = typeof sources === 'string' && Object.is(JSON.parse(sources), value);
  return Reflect.apply(reviver, holder, [key, value, isAsRead ? { source: sources } : {}]);
}

module.exports = (input, reviver) => {
  const text = `${input}`;
  const root = { '': JSON.parse(text) };
  const tokens = text.match(TOKENS).reverse();
  return revive(root, '', sourcesOf(tokens, tokens.pop()), reviver);
};
