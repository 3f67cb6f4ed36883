const crypto = require('node:crypto');
const { Readable } = require('node:stream');
const { promisify } = require('node:util');
const attempt = require('./support/attempt.cjs');

for (const algorithm of ['md5', 'SHA1', 'sha-256', 'sha512', 'sha3-256', 'sha512-256']) {
  const hash = crypto.createHash(algorithm).update('a').update('62', 'hex');
  console.log(hash.copy().digest('base64url'), hash.update(new Uint16Array([1])).digest().length);
  console.log(crypto.createHmac(algorithm, 'key').update('data').digest('hex'));
}
console.log(crypto.hash('sha1', 'text'), crypto.pbkdf2Sync('p', 's', 10, 8, 'sha256'), crypto.scryptSync('p', 's', 8, { N: 16 }));
console.log(crypto.hkdfSync('sha256', 'key', 'salt', 'info', 4), crypto.timingSafeEqual(Buffer.of(1), Buffer.of(1)));
console.log(crypto.randomBytes(5).length, crypto.randomInt(3, 4), crypto.getRandomValues(new Uint32Array(2)).length);
console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(globalThis.crypto.randomUUID()));
const used = crypto.createHash('md5');
used.digest();
for (const misuse of [
  () => used.digest(), () => crypto.createHash('nope'), () => crypto.createHmac('nope', 'k'), () => crypto.createHash('md5').update(1),
  () => crypto.pbkdf2Sync('p', 's', 0, 8, 'sha1'), () => crypto.pbkdf2Sync('p', 's', 1, 8), () => crypto.pbkdf2('p', 's', 1, 8, 'sha1'),
  () => crypto.scryptSync('p', 's', 8, { N: 3 }), () => crypto.randomBytes(-1), () => crypto.randomInt(2, 1),
  () => crypto.timingSafeEqual(Buffer.of(1), Buffer.of()),
]) {
  attempt(misuse);
}

(async () => {
  console.log(await promisify(crypto.pbkdf2)('p', 's', 10, 8, 'sha512'), await promisify(crypto.scrypt)('p', 's', 8, { cost: 16 }));
  console.log((await promisify(crypto.randomBytes)(3)).length, await crypto.subtle.digest('SHA-1', Buffer.from('a')));
  console.log(await Readable.from(['a', 'b']).pipe(crypto.createHash('md5').setEncoding('hex')).toArray());
})();
