const { readFile } = require('node:fs/promises');
function burn(ms) { const end = Date.now() + ms; while (Date.now() < end); }
require('node:http').createServer(async function handle(request, response) {
  if (request.url === '/file') await readFile(__filename, 'utf8');
  else burn(200);
  response.end('ok');
}).listen(3000, () => {});

// send: /a@10
// send: /b@20
// send: /c@30
// send: /file@40
// want: The callback on line 7 runs
// want: `GET /file` runs at last, 570 ms late: the loop on line 2 for `GET /b` (200 ms), the loop on line 2 for `GET /c` (200 ms) and the loop on line 2 for `GET /a` (170 ms) kept the stack busy.
// want: GET /file › handle is paused on line 4, waits for readFile(__filename, 'utf8')
// want: The rest of `handle` (for `GET /file`) joins the microtask queue.
// want: microtask: GET /file › handle
// want: stall leads to: The loop on line 2 for `GET /
// want: answer: GET /a, sent at 10 ms, was answered at 210 ms: 200 OK, ok
// never: `a stream`
// never: a job of
// never: A job of
// never: `the server`
