const fs = require('node:fs');
let failure;
const timer = setTimeout(() => { failure = new Error('too slow'); }, 1000);
fs.readFile('big.json', (err, data) => {
  clearTimeout(timer);
  const problem = err || failure;
  console.log(problem ? problem.message : data.length);
});
