package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/internal/need"
)

func startRecording(t *testing.T) *editor {
	need.Node(t)
	e := start(t)
	e.consent = object{"title": "Run"}
	return e
}

func (e *editor) question() string {
	return await[struct{ Message string }](e, "window/showMessageRequest", nil).Message
}

func (e *editor) has(name string) bool {
	_, err := os.Stat(filepath.Join(e.dir, name))
	return err == nil
}

func titles(commands []command) (all []string) {
	for _, each := range commands {
		all = append(all, each.Title)
	}
	return all
}

type recording struct {
	ID              int
	Report, Summary string
}

const marks = "require('fs').writeFileSync(__dirname + '/ran', '');\n"

func TestNothingIsRecordedWithoutConsentAndTrust(t *testing.T) {
	e := startRecording(t)
	e.consent = nil
	b := e.open("a b.js", marks)
	b.edit(0, 0, "// unsaved\n")
	equal(t, "a refusal", codeOf(b.run("runswhen.record", nil, nil)), protocol.CodeRequestCancelled)
	contains(t, e.question(), "node 'a b.js'", "all your rights", "In "+e.dir, "unsaved changes in a b.js")

	e.mu.Lock()
	e.consent = object{"title": "Run"}
	e.mu.Unlock()
	e.configure(object{"trusted": false})
	for _, name := range []string{"runswhen.record", "runswhen.targets"} {
		contains(t, b.run(name, nil, nil).Error(), "not trusted")
	}
	equal(t, "a test's lenses", len(e.open("a.test.js", "require('node:test');\ntest('a', () => {});").lenses()), 0)
	equal(t, "it ran", e.has("ran"), false)

	e.configure(object{"trusted": true})
	b.mustRun("runswhen.record", nil, nil)
	equal(t, "it ran", e.has("ran"), true)
}

func TestALackOffersARecordingButStartsNone(t *testing.T) {
	e := start(t)
	b := e.open("a.js", marks+"require('child_process').spawnSync('node');\nconsole.log(1);\n")
	var run struct{ Lacks string }
	b.mustRun("runswhen.replay", nil, &run)
	contains(t, run.Lacks, "child_process")
	equal(t, "inline", b.hints()[2], "✗ a trace lacks "+run.Lacks)
	equal(t, "lenses", fmt.Sprint(titles(b.lenses())), "[Run with trace Record on real Node]")
	equal(t, "it ran for real", e.has("ran"), false)
}

func TestRecordedFindingsAreInlineAndDiagnostics(t *testing.T) {
	e := startRecording(t)
	e.write("package.json", `{ "scripts": { "start": "node a.js", "--version": "x", "a&b": "x" } }`)
	const stuck = "\ufeffexports.wait = async () => {\r\n  /* é */ await new Promise(() => {});\r\n};\r\n"
	library := e.write("stuck.js", stuck)
	b := e.open("a.js", "require('./stuck').wait();\nconsole.log('started');\n")
	var targets []struct{ Target, Command string }
	b.mustRun("runswhen.targets", nil, &targets)
	equal(t, "targets", fmt.Sprint(targets), "[{file node a.js} {npm:start npm run start}]")

	var result recording
	b.mustRun("runswhen.record", object{"target": "npm:start"}, &result)
	contains(t, e.question(), "npm run start", "The script is: node a.js")
	contains(t, result.Report, "never-resumed", "started")
	equal(t, "summary", result.Summary, "1 warning.")
	next := func(count int) []diagnostic {
		return await(e, "textDocument/publishDiagnostics", func(p published) bool {
			recorded := 0
			for _, each := range p.Diagnostics {
				recorded += strings.Count(each.Code, "never-resumed")
			}
			return p.URI == library && recorded == count
		}).Diagnostics
	}
	equal(t, "the place in a file that is not open", next(1)[0].Range.Start, position{1, 10})

	opened := e.openURI(library, "javascript", strings.TrimPrefix(stuck, "\ufeff"))
	next(1)
	b.edit(0, 0, "\n")
	equal(t, "reason", e.staleReason(result.ID), "The text of a.js has changed.")
	contains(t, opened.hints()[2], "! ")
	opened.edit(0, 0, "\n")
	next(0)
	equal(t, "results in the edited file", len(opened.hints()), 0)
}

func TestAStoppedRecordingGivesItsResults(t *testing.T) {
	e := startRecording(t)
	b := e.open("a.js", "setInterval(() => console.log('ready'), 50);\n")
	var answer recording
	result := make(chan error)
	go func() { result <- b.run("runswhen.record", nil, &answer) }()
	await(e, "$/progress", func(p struct{ Value struct{ Message string } }) bool { return p.Value.Message == "ready" })
	contains(t, b.run("runswhen.record", nil, nil).Error(), "running already")
	b.mustRun("runswhen.stop", nil, nil)
	equal(t, "error", <-result, nil)
	contains(t, answer.Report, "interrupted")
}

func TestATestHasLensesThatRunItAlone(t *testing.T) {
	e := startRecording(t)
	b := e.open("a.test.js", `const { describe, it, before } = require('node:test');
const mark = (name) => require('fs').writeFileSync(__dirname + '/' + name, '');
describe('sums (small)', () => {
  before(() => {});
  it('adds $1', () => mark('first'));
  it('adds $1 again', () => mark('second'));
  it.skip('later', () => {});
});
it('adds $1', () => mark('outside'));
`)
	lenses := b.lenses()
	equal(t, "lenses", strings.Join(titles(lenses), ","), strings.Repeat(",Record,Look for races", 4)[1:])
	ran := func() string { return fmt.Sprint(e.has("first"), e.has("second"), e.has("outside")) }
	b.mustRun(lenses[2].Command, lenses[2].Arguments[0], nil)
	equal(t, "the test", ran(), "true false false")
	var search recording
	b.mustRun(lenses[1].Command, lenses[1].Arguments[0], &search)
	equal(t, "the suite", ran(), "true true false")
	contains(t, search.Summary, "No race")

	own := e.open("own.js", "function test(name, body) { body(); }\ntest('a', () => console.log(1));\n")
	equal(t, "a script with its own test function", fmt.Sprint(titles(own.lenses())), "[Run with trace]")
}

func TestTheRunnerIsThatOfTheProject(t *testing.T) {
	const global = "describe('a', () => { it.each([1])('b %d', () => {}); });"
	for _, each := range []struct{ manifest, text, want string }{
		{`{"devDependencies": {"jest": "1"}}`, global, `node node_modules/jest/cli.js --runTestsByPath '--testNamePattern=^ ?a .*$' a.js`},
		{`{"scripts": {"test": "mocha -R dot"}, "devDependencies": {"jest": "1"}}`, global, "mocha is not installed"},
		{`{"devDependencies": {"jest": "1"}}`, "import { test } from 'vitest';\n" + global, "node node_modules/vitest/cli.js run"},
		{`{"devDependencies": {"jest": "1"}}`, "import test from 'ava';\ntest('a', () => {});", "for none of"},
		{`{"devDependencies": {"jest": "1"}}`, "it('a', () => cy.visit('/'));", "for none of"},
		{`{}`, "document.title = 'x';", "only Node can be recorded"},
	} {
		e := start(t)
		e.write("package.json", each.manifest)
		e.write("node_modules/jest/package.json", `{"bin": "./cli.js"}`)
		e.write("node_modules/vitest/package.json", `{"bin": {"vitest": "cli.js"}}`)
		b := e.open("a.js", each.text)
		arguments := object{"target": "test", "line": strings.Count(each.text, "\n") + 1}
		if !strings.Contains(each.text, "=>") {
			arguments = nil
		}
		if err := b.run("runswhen.record", arguments, nil); codeOf(err) == protocol.CodeRequestCancelled {
			contains(t, e.question(), each.want)
		} else {
			contains(t, err.Error(), each.want)
		}
	}
}

func TestARecordingEndsWithTheServer(t *testing.T) {
	e := startRecording(t)
	b := e.open("a.js", `process.on('SIGTERM', () => { `+marks+` process.exit(); });
setInterval(() => console.log('ready'), 50);`)
	go func() { _ = b.run("runswhen.record", nil, nil) }()
	await(e, "$/progress", func(p struct{ Value struct{ Message string } }) bool { return p.Value.Message == "ready" })
	equal(t, "closing the connection", e.wire.Close(), nil)
	_ = e.served()
	equal(t, "the command was ended first", e.has("ran"), true)
}
