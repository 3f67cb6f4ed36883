package lsp_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/project/workspace"
)

func TestDiagnosticsFollowEdits(t *testing.T) {
	b := start(t).open("a.js", busyWait)
	found := b.diagnostics()[0]
	equal(t, "rule", found.Code, "busy-wait")
	equal(t, "severity", found.Severity, 1)
	page, err := os.ReadFile(uri.URI(found.CodeDescription.Href).FsPath())
	equal(t, "reading the page", err, nil)
	contains(t, string(page), "# busy-wait")

	b.replace("while", "if")
	equal(t, "findings once mended", len(b.diagnostics()), 0)
	b.replace("if", "while")
	equal(t, "findings once undone", len(b.diagnostics()), 1)

	b.notify("textDocument/didClose", object{"textDocument": b.id()})
	b.version = 0
	equal(t, "findings once closed", len(b.diagnostics()), 0)
}

func TestLastGoodAnswersMoveThroughASyntaxError(t *testing.T) {
	b := start(t).open("a.js", "setTimeout(() => {}, 5);\n"+busyWait)
	flagged := b.source(b.diagnostics()[0].Range)
	b.edit(0, 0, "function (\n\n")
	b.replace("while", "/*😀*/ while")
	found := b.diagnostics()
	equal(t, "findings", len(found), 1)
	equal(t, "flagged text", b.source(found[0].Range), flagged)
	contains(t, b.hover("setTimeout"), "runs after sync code")
	equal(t, "hover on new text", b.hover("function"), "")
	contains(t, b.run("runswhen.trace", nil, nil).Error(), "a.js:1:")

	b.replace("while (Date.now() < end);", "")
	equal(t, "findings in deleted text", len(b.diagnostics()), 0)
}

const (
	route = `import { createServer } from 'node:http';
import { load } from './helper.mjs';
createServer((request, response) => response.end(load(request.url).name));
`
	quickHelper = "import fs from 'node:fs';\nexport const load = (path) => ({ name: path });\n"
	asyncHelper = "import fs from 'node:fs';\nexport const load = async (path) => ({ name: path });\n"
)

func TestChangeToAHelperUpdatesFilesThatReachIt(t *testing.T) {
	e := start(t)
	e.write("helper.mjs", quickHelper)
	server := e.open("server.mjs", route)
	equal(t, "findings at first", len(server.diagnostics()), 0)

	helper := e.open("helper.mjs", quickHelper)
	helper.replace("name: path", "name: fs.readFileSync(path)")
	helper.awaitFindings(1)
	helper.edit(0, 0, " ")
	related := helper.diagnostics()[0].RelatedInformation
	last := related[len(related)-1].Location
	equal(t, "related file", last.URI, server.uri)
	contains(t, server.source(last.Range), "load")

	helper.replace("(path) =>", "async (path) =>")
	equal(t, "rule", server.diagnostics()[0].Code, "missing-await")

	helper.notify("textDocument/didClose", object{"textDocument": helper.id()})
	equal(t, "findings once the edit is dropped", len(server.diagnostics()), 0)

	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.write("helper.mjs", asyncHelper), "type": 2}}})
	equal(t, "findings once the disk changes", len(server.diagnostics()), 1)
}

func TestConfigurationIsShared(t *testing.T) {
	e := start(t)
	configure := func(text string) string {
		id := e.write("runswhen.json", text)
		e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": id, "type": 2}}})
		return id
	}
	configure(`{"rules": {"busy-wait": "warning"}}`)
	b := e.open("a.js", busyWait)
	equal(t, "severity", b.diagnostics()[0].Severity, 2)

	settings := &buffer{editor: e, uri: configure("{\n\"rule\": {}}")}
	mistake := settings.diagnostics()[0]
	equal(t, "line", mistake.Range.Start.Line, 1)
	contains(t, mistake.Message, `did you mean "rules"?`)

	configure(`{"ignore": ["a.js"]}`)
	equal(t, "findings in an ignored file", len(b.diagnostics()), 0)
	equal(t, "mistakes once mended", len(settings.diagnostics()), 0)
}

func TestFixesKeepLineEnds(t *testing.T) {
	b := start(t).open("a.js", "async function pause() {\r\n  const end = Date.now() + 500;\r\n  while (Date.now() < end);\r\n}\r\n")
	actions := b.actions("quickfix")
	equal(t, "title", actions[0].Title, "Await a timer (other code can then run in between)")
	equal(t, "fix-all actions for a suggestion", len(b.actions("source.fixAll")), 0)
	change := actions[0].Edit.DocumentChanges[0]
	equal(t, "version", change.TextDocument.Version, b.version)
	for _, edit := range slices.Backward(change.Edits) {
		b.edit(b.offset(edit.Range.Start), b.offset(edit.Range.End), edit.NewText)
	}
	contains(t, b.text, "await")
	equal(t, "line ends", strings.Count(b.text, "\n"), strings.Count(b.text, "\r\n"))
	equal(t, "findings once fixed", len(b.diagnostics()), 0)

	explain := actions[len(actions)-1].Command
	equal(t, "title", explain.Title, "Explain busy-wait")
	b.mustRun(explain.Command, explain.Arguments[0], nil)
	contains(t, await[struct{ URI string }](b.editor, "window/showDocument", nil).URI, "busy-wait.md")
}

func TestFixAllMakesEveryRound(t *testing.T) {
	const fixed = "export async function f() {\r\n  const reply = await fetch('/');\r\n  const user = await reply.json();\r\n  return user.name;\r\n}\r\n"
	b := start(t).open("a.js", strings.ReplaceAll(fixed, "await ", ""))
	for _, edit := range slices.Backward(b.actions("source.fixAll")[0].Edit.DocumentChanges[0].Edits) {
		b.edit(b.offset(edit.Range.Start), b.offset(edit.Range.End), edit.NewText)
	}
	equal(t, "text", b.text, fixed)
}

func TestNoFixWhileTheTextDoesNotParse(t *testing.T) {
	b := start(t).open("a.js", "for (var i = 0; i < 3; i++) setTimeout(() => console.log(i));\n")
	equal(t, "fix-all actions", len(b.actions("source.fixAll")), 1)
	b.edit(0, 0, "(")
	for _, action := range b.actions() {
		equal(t, action.Title, len(action.Edit.DocumentChanges), 0)
	}
}

const (
	counter = "let visits = 0;\nexport async function count() {\n  const before = visits;\n  await fetch('/log');\n  visits = before + 1;\n}\n"
	visitor = "import http from 'node:http';\nimport { count } from './counter.mjs';\nhttp.createServer(async () => { await count(); });\n"
)

// awaitFindings passes over what is published before the project is indexed.
func (b *buffer) awaitFindings(count int) {
	b.t.Helper()
	await(b.editor, "textDocument/publishDiagnostics", func(p published) bool { return p.URI == b.uri && len(p.Diagnostics) == count })
}

func TestFindingsFollowCallersInOtherFiles(t *testing.T) {
	e := start(t)
	e.write("server.mjs", visitor)
	b := e.open("counter.mjs", counter)
	b.awaitFindings(1)
	e.open("server.mjs", visitor).replace("await count();", "")
	b.awaitFindings(0)
}

func TestAWatcherIsBelievedWhateverTheSizeAndTime(t *testing.T) {
	e := start(t)
	e.write("helper.mjs", quickHelper+strings.Repeat(" ", len(asyncHelper)-len(quickHelper)))
	path := filepath.Join(e.dir, "helper.mjs")
	before, _ := os.Stat(path)
	server := e.open("server.mjs", route)
	server.awaitFindings(0)
	id := e.write("helper.mjs", asyncHelper)
	equal(t, "setting the time", os.Chtimes(path, before.ModTime(), before.ModTime()), nil)
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": id, "type": 2}}})
	server.awaitFindings(1)
}

func TestHintsAreRefreshedWhenAnImportChanges(t *testing.T) {
	e := start(t)
	helper := e.open("later.mjs", "export const later = (f) => setTimeout(f);\n")
	b := e.open("a.mjs", "import { later } from './later.mjs';\nlater(() => console.log('a'));\nPromise.resolve().then(() => console.log('b'));\n")
	before := b.hints()[2]
	helper.replace("setTimeout", "queueMicrotask")
	await[object](e, "workspace/inlayHint/refresh", nil)
	equal(t, "the hint is as before", b.hints()[2] == before, false)
}

func TestEachRootIsAProjectAndAWorkingDirectory(t *testing.T) {
	e, second := connect(t), workspace.RealPath(t.TempDir())
	folders := []object{{"uri": uri.File(e.dir), "name": "first"}, {"uri": uri.File(second), "name": "second"}}
	e.initialize(object{"capabilities": fullCapabilities, "workspaceFolders": folders[:1]})
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folders[1:], "removed": []object{}}})
	e.dir = second
	equal(t, "making a folder", os.Mkdir(filepath.Join(second, "lib"), 0o755), nil)
	e.write("server.mjs", strings.Replace(visitor, "./", "./lib/", 1))
	e.open("lib/counter.mjs", counter).awaitFindings(1)

	e.write("data.txt", "second root")
	var result struct{ Report string }
	e.open("lib/read.cjs", "console.log(require('fs').readFileSync('data.txt', 'utf8'));").mustRun("runswhen.trace", nil, &result)
	contains(t, result.Report, "second root")
}
