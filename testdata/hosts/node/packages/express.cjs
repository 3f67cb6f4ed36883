// request: {"method": "POST", "path": "/users", "headers": [["Content-Type", "application/json"]], "body": "{\"name\":\"Zoë\"}"}
// request: {"method": "GET", "path": "/users/0?fields=name"}
// request: {"method": "POST", "path": "/users", "headers": [["Content-Type", "application/json"]], "body": "{broken"}
// request: {"method": "POST", "path": "/form", "headers": [["Content-Type", "application/x-www-form-urlencoded"]], "body": "a[b]=1"}
// request: {"method": "GET", "path": "/failing"}
// request: {"method": "GET", "path": "/moved"}
// request: {"method": "GET", "path": "/static/express.txt"}
// request: {"method": "GET", "path": "/nowhere"}
const express = require('express');

const users = [];
const app = express();
app.use(function logRequest(request, response, next) {
  response.on('finish', () => console.log(request.method, request.originalUrl, response.statusCode, response.get('Content-Type')));
  next();
});
app.use(express.json());
app.use('/static', express.static(__dirname));
app.post('/users', async function addUser(request, response) {
  await new Promise((resolve) => setTimeout(resolve, 20));
  response.status(201).cookie('id', users.push(request.body)).json(request.body);
  console.log(response.get('ETag'), response.get('Set-Cookie'));
});
app.get('/users/:id', (request, response) => response.send({ ...users[request.params.id], query: request.query }));
app.post('/form', express.urlencoded({ extended: true }), (request, response) => response.json(request.body));
app.get('/failing', async () => Promise.reject(new Error('failed')));
app.get('/moved', (request, response) => response.redirect('/users/0'));
app.use((error, request, response, next) => response.status(error.status ?? 500).send(error.type ?? error.message));
app.listen(3000, () => console.log('listening'));
