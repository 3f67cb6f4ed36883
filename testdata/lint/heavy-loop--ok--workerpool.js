const workerpool = require('workerpool');
const pool = workerpool.pool();
function checksum() {
  let sum = 0;
  for (let i = 0; i < 1e9; i++) sum = (sum + i) % 65521;
  return sum;
}
pool.exec(checksum, []).then(console.log).catch(console.error).finally(() => pool.terminate());
