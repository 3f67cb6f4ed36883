const fs = require('fs');
fs.readFile(__filename, 'utf8', (err, text) => {
  if (err) throw err;
  console.log('async done');
});
setImmediate(() => console.log('immediate'));
const text = fs.readFileSync(__filename, 'utf8');
console.log('sync done', text.length > 0);
fs.promises
  .stat(__filename)
  .then(() => {})
  .catch(() => console.log('no'));
