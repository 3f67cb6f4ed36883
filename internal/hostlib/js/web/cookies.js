'use strict';
// document.cookie. There is one jar, whatever a cookie's path or domain, and it starts empty.

const jar = new Map();

function read() {
  const alive = Array.from(jar.values()).filter(({ expiresAt }) => !(expiresAt <= Date.now()));
  return binding.simulated('The page starts with no cookies.', alive.map(({ pair }) => pair).join('; '));
}

function write(text) {
  const [[name, value], ...attributes] = text.split(';').map((part) => {
    const at = part.indexOf('=');
    return [part.slice(0, Math.max(at, 0)).trim(), part.slice(at + 1).trim()];
  });
  const attribute = (wanted) => attributes.findLast(([key]) => key.toLowerCase() === wanted)?.[1];
  const maxAge = attribute('max-age');
  const expiresAt = maxAge === undefined ? Date.parse(attribute('expires')) : Date.now() + 1000 * Number(maxAge);
  jar.set(name, { pair: name === '' ? value : `${name}=${value}`, expiresAt });
}

module.exports = { read, write };
