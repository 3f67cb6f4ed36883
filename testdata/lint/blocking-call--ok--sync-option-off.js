const fs = require('fs');
const http = require('http');

function saveStats(stats, { sync = false } = {}) {
  const text = JSON.stringify(stats);
  if (sync) fs.writeFileSync('stats.json', text);
  else fs.appendFile('stats.log', text + '\n', (err) => err && console.error(err));
}

const stats = { started: Date.now() };
http.createServer((req, res) => {
  saveStats({ url: req.url });
  res.end('ok');
}).listen(8080);
process.on('exit', () => saveStats(stats, { sync: true }));
