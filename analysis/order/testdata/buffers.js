const greeting = Buffer.from('hé');
console.log(`${greeting}`, greeting.length, Buffer.concat([greeting, greeting]).toString());
console.log(greeting);
console.log(greeting instanceof Uint8Array);
console.log(greeting.toString('hex'));
const filled = Buffer.from('ab');
filled.fill(65);
console.log(filled.toString());
const indexed = Buffer.from('ab');
indexed[0] = 65;
console.log(indexed.toString());

/* expected
2: sync "hé 3 héhé"
3: sync output
4: sync output
5: sync output
8: sync output
11: sync output
complete: true
*/
