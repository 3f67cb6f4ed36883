const express = require('express');
const { readFile } = require('node:fs/promises');

const app = express();

app.get('/report', async (request, response) => {
  console.log('asked');
  const template = await readFile('report.html', 'utf8');
  const rows = await request.db.query('select 1');
  setImmediate(() => console.log('audit'));
  console.log('answering');
  response.send(template + rows);
});

app.post('/import', async (request, response) => {
  if (!request.body) return response.sendStatus(400);
  for (const row of request.body) await request.db.insert(row);
  console.log('imported');
});

app.get('/health', (request, response) => {
  console.log('nothing is deferred here');
  response.end();
});

app.listen(3000, () => console.log('listening'));

/* expected
7: 1 sync; before line 8
8: 2 microtask; after line 7; before line 11
10: 4 immediate; after line 11
11: 3 microtask; after line 8; before line 10
17: 1 microtask · may repeat
18: 2 sync or microtask · may run
*/
