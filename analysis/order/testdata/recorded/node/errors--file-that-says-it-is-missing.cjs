const fs = require('node:fs');

try {
  fs.readFileSync('/no/such/file');
} catch (error) {
  console.log(error.message);
}
fs.readFile('does-not-exist.txt', async (error) => {
  console.log(error ? error.code : 'read');
  await fs.promises.stat('/nonexistent').catch((reason) => console.log(reason.syscall));
});
console.log('asked');
