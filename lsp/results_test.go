package lsp_test

import (
	"fmt"
	"strings"
	"testing"
)

type kept struct {
	ID     int
	Routes []string
}

func (e *editor) staleReason(id int) string {
	e.t.Helper()
	type notice struct {
		ID     int
		Reason string
	}
	return await(e, "runswhen/stale", func(n notice) bool { return n.ID == id }).Reason
}

func TestResultsGoWhenWhatTheyRestOnChanges(t *testing.T) {
	const library = "\ufeffexports.n = 1;\r\n"
	for name, each := range map[string]struct {
		change func(b *buffer)
		reason string
	}{
		"the file": {func(b *buffer) { b.edit(0, 0, "\n") }, "The text of a.js has changed."},
		"an open import": {func(b *buffer) {
			b.open("n.js", library).replace("1", "2")
		}, "The text of n.js has changed."},
		"an import on the disk": {func(b *buffer) {
			changed := b.write("n.js", "exports.n = 2;")
			b.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": changed, "type": 2}}})
		}, "The text of n.js has changed."},
		"the host": {func(b *buffer) { b.mustRun("runswhen.host", object{"host": "browser"}, nil) }, "The host has changed to browser."},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t)
			e.write("n.js", library)
			other := e.open("other.js", "")
			b := e.open("a.js", "console.log(require('./n').n);\n")
			var run, order kept
			b.mustRun("runswhen.replay", nil, &run)
			b.mustRun("runswhen.order", nil, &order)
			other.edit(0, 0, "1")
			b.mustRun("runswhen.host", object{"host": "node"}, nil)
			equal(t, "results after changes that do not matter", fmt.Sprint(b.hints()), "map[1:#1 1 · 0 ms]")
			each.change(b)
			equal(t, "results", len(b.hints()), 0)
			equal(t, "the order's reason", e.staleReason(order.ID), each.reason)
			equal(t, "the run's reason", e.staleReason(run.ID), each.reason)
		})
	}
}

func TestTypingDuringARunLeavesItStale(t *testing.T) {
	b := start(t).open("a.js", "console.log(1);\n"+endless)
	b.configure(object{"timeoutMs": 1000})
	var run kept
	result := make(chan error)
	go func() { result <- b.run("runswhen.replay", nil, &run) }()
	await[any](b.editor, "$/progress", nil)
	b.edit(0, 0, "\n")
	equal(t, "error", <-result, nil)
	equal(t, "results", len(b.hints()), 0)
	equal(t, "reason", b.staleReason(run.ID), "The text of a.js has changed.")
}

func TestResultsFollowTheChosenOutcome(t *testing.T) {
	b := start(t).open("a.js", race)
	var run kept
	b.mustRun("runswhen.replay", object{"explore": true}, &run)
	contains(t, b.hints()[1], "#1 timer")
	b.mustRun("runswhen.outcome", object{"id": run.ID, "outcome": 2}, nil)
	contains(t, b.hints()[1], "#2 timer")
	b.mustRun("runswhen.outcome", object{"id": run.ID, "outcome": 3}, nil)
	contains(t, b.hints()[1], "#2 timer")
}

func TestStopSaysWhatItDid(t *testing.T) {
	b := start(t).open("a.js", endless)
	b.configure(object{"timeoutMs": 600_000})
	stop := func() string {
		var answer struct{ Message string }
		b.mustRun("runswhen.stop", nil, &answer)
		return answer.Message
	}
	equal(t, "idle", stop(), "Nothing is running.")
	result := make(chan error)
	go func() { result <- b.run("runswhen.replay", nil, nil) }()
	await[any](b.editor, "$/progress", nil)
	equal(t, "running", stop(), "Stopped the trace.")
	contains(t, (<-result).Error(), "stopped")
}

func TestAServerOffersItsRoutes(t *testing.T) {
	e := start(t)
	// A stand-in with the shape of Express, which only has to listen.
	e.write("node_modules/express/index.js", `const app = new Proxy({}, { get: (_, key) =>
  key === 'listen' ? (port) => require('http').createServer().listen(port) : () => app });
module.exports = Object.assign(() => app, { Router: () => app });`)
	e.write("users.js", `const router = require('express').Router();
router.get('/', (req, res) => res.end());
router.route('/:id').put((req, res) => res.end()).delete((req, res) => res.end());
module.exports = router;`)
	e.write("node_modules/fastify/index.js", "module.exports = require('express');")
	e.write("jobs.js", "module.exports = async (fastify) => { fastify.post('/:id', async (request) => 1); };")
	for text, want := range map[string]string{
		`const app = require('express')();
app.get('env');
app.use((req, res, next) => next());
app.post('/login', (req, res) => res.end());
app.use('/api/users', require('./users'));
app.listen(80);`: "POST /login, GET /api/users, PUT /api/users/:id, DELETE /api/users/:id",
		`const isRoot = (path) => path === '/tmp';
require('http').createServer((request, response) => {
  if (request.method === 'POST' && request.url === '/login') return response.end();
  switch (request.url) { case '/health': response.end(); }
}).listen(80);`: "POST /login, GET /health",
		`const routes = { 'PUT /a': () => 1, '/b'() {}, 'text/html': () => 2 };
require('http').createServer((request) => routes[request.url]()).listen(80);`: "PUT /a, GET /b",
		`const app = require('fastify')();
app.register(async (api) => api.register(require('./jobs'), { prefix: '/jobs' }), { prefix: '/api' });
require('./jobs');
app.listen(80);`: "POST /api/jobs/:id",
		"console.log({ '/a': () => 1 });": "",
	} {
		b := e.open("a.js", text)
		var run kept
		b.mustRun("runswhen.replay", nil, &run)
		equal(t, "routes of "+text, strings.Join(run.Routes, ", "), want)
		equal(t, "flags in the inline text", strings.Contains(fmt.Sprint(b.hints()), "--"), false)
	}
}
