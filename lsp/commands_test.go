package lsp_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

type traced struct {
	Host, End, Report string
	Output            []struct{ Text string }
}

func (t traced) printed() string { return fmt.Sprint(t.Output) }

func TestLensTracesTheUnsavedText(t *testing.T) {
	b := start(t).open("a.js", "setTimeout(() => console.log('late'), 250);\nconsole.log('saved');\n")
	b.replace("saved", "unsaved")
	lens := b.lenses()[0]
	equal(t, "title", lens.Title, "Run with trace")
	var result traced
	b.mustCall("workspace/executeCommand", object{"command": lens.Command, "arguments": lens.Arguments}, &result)
	equal(t, "output", result.printed(), "[{unsaved} {late}]")
	for _, kind := range []string{"begin", "end"} {
		equal(t, "progress", await[struct{ Value struct{ Kind string } }](b.editor, "$/progress", nil).Value.Kind, kind)
	}
	await[any](b.editor, "workspace/inlayHint/refresh", nil)
	equal(t, "results", fmt.Sprint(b.hints()), "map[1:#2 late · 250 ms 2:#1 unsaved · 0 ms]")

	b.configure(object{"orderHints": false})
	equal(t, "results with order hints off", len(b.hints()), 2)
	b.mustRun("runswhen.clear", nil, nil)
	equal(t, "hints once cleared", len(b.hints()), 0)
	b.mustRun("runswhen.trace", nil, nil)
	b.edit(0, 0, " ")
	equal(t, "hints after an edit", len(b.hints()), 0)
}

func TestLensOnlyWhereTheTopLevelDoesSomething(t *testing.T) {
	e := start(t)
	for text, want := range map[string]int{
		"const fs = require('fs');\nexports.read = () => fs.readFileSync('x');":         0,
		"export const cache = new Map();\nfunction f() { setTimeout(f); }":              0,
		"'use strict';\nObject.defineProperty(exports, '__esModule', { value: true });": 0,
		"function main() {}\nmain();":                                                   1,
		"const timer = setTimeout(() => {}, 1);":                                        1,
		"window.onload = () => console.log('loaded');":                                  1,
		"await 1;": 1,
	} {
		b := e.open("a.js", text)
		equal(t, "lenses in "+text, len(b.lenses()), want)
		equal(t, "actions in "+text, len(b.actions("source")), want)
	}
}

func TestClickListenersHaveLenses(t *testing.T) {
	e := start(t)
	e.write("index.html", example(t, "frozen-page/index.html"))
	b := e.open("tea-room.js", example(t, "frozen-page/tea-room.js"))
	b.mustRun("runswhen.trace", nil, nil)
	contains(t, await[struct{ Message string }](e, "window/showMessage", nil).Message, "click on button#ring")

	lenses := b.lenses()
	equal(t, "lenses", len(lenses), 4)
	equal(t, "title", lenses[3].Title, "Trace a click on #ring")
	var result traced
	b.mustRun(lenses[3].Command, lenses[3].Arguments[0], &result)
	equal(t, "output", result.printed(), "[{bell answered}]")
}

func TestRequestsCarryHeadersAndABody(t *testing.T) {
	b := start(t).open("a.js", `require('http').createServer((request, response) => {
  request.on('data', (chunk) => console.log(request.method, request.headers.token, String(chunk)));
  request.on('end', () => response.end());
}).listen(80);`)
	var result traced
	b.mustRun("runswhen.trace", object{"requests": []object{{"request": "PUT /x@5", "headers": []string{"Token: 7"}, "body": "hi"}}}, &result)
	contains(t, result.printed(), "{PUT 7 hi}")
	contains(t, b.run("runswhen.trace", object{"requests": []object{{"request": "nonsense"}}}, nil).Error(), "is not a request")
}

const race = "setTimeout(() => console.log('timer'));\nsetImmediate(() => console.log('immediate'));\n"

func TestAnExploredOutcomeCanBeTraced(t *testing.T) {
	b := start(t).open("a.js", race)
	var exploration struct{ Outcomes []struct{ Replay []int } }
	b.mustRun("runswhen.explore", nil, &exploration)
	equal(t, "outcomes", len(exploration.Outcomes), 2)
	var result traced
	b.mustRun("runswhen.trace", object{"choices": exploration.Outcomes[1].Replay}, &result)
	equal(t, "output", result.printed(), "[{immediate} {timer}]")

	var replayed struct{ URIs map[string]string }
	b.mustRun("runswhen.replay", object{"explore": true}, &replayed)
	equal(t, "uri", replayed.URIs["a.js"], b.uri)
}

func TestOrderAnswersOrSaysWhyNot(t *testing.T) {
	b := start(t).open("a.js", race)
	var result traced
	b.mustRun("runswhen.order", nil, &result)
	contains(t, result.Report, "either order")
	contains(t, b.run("runswhen.order", object{"function": "missing"}, nil).Error(), "missing")
}

func TestHostIsShownAndSwitched(t *testing.T) {
	b := start(t).open("a.js", "console.log(typeof window);\n")
	nextHost := func() string { return await[struct{ Host string }](b.editor, "runswhen/host", nil).Host }
	equal(t, "assumed", nextHost(), "node")
	b.mustRun("runswhen.host", object{"host": "browser"}, nil)
	equal(t, "chosen", nextHost(), "browser")
	var result traced
	b.mustRun("runswhen.trace", nil, &result)
	equal(t, "output", result.printed(), "[{object}]")
	b.mustRun("runswhen.host", object{"host": "auto"}, nil)
	equal(t, "assumed again", nextHost(), "node")
	b.edit(0, 0, "document.title = 'x';")
	equal(t, "after an edit", nextHost(), "browser")
}

func TestUntrustedWorkspaceIsAnalysedButNotRun(t *testing.T) {
	e := connect(t)
	e.initialize(object{"capabilities": fullCapabilities, "initializationOptions": object{"trusted": false}})
	e.configure(object{"orderHints": true})
	b := e.open("a.js", race)
	for _, name := range []string{"runswhen.trace", "runswhen.explore", "runswhen.replay"} {
		contains(t, b.run(name, nil, nil).Error(), "not trusted")
	}
	equal(t, "lenses", len(b.lenses()), 0)
	equal(t, "actions", len(b.actions()), 0)
	b.mustRun("runswhen.order", nil, nil)
	e.configure(object{"trusted": true})
	b.mustRun("runswhen.trace", nil, nil)
}

// endless is a loop that the runtime cannot tell from one that will end.
const endless = "let n = 1;\nwhile (n > 0) n = (n * 3) % 7;\n"

func TestRunsCanBeStopped(t *testing.T) {
	for name, stop := range map[string]func(b *buffer, token string){
		"command":  func(b *buffer, _ string) { b.mustRun("runswhen.stop", nil, nil) },
		"progress": func(b *buffer, token string) { b.notify("window/workDoneProgress/cancel", object{"token": token}) },
		"request":  func(b *buffer, _ string) { b.notify("$/cancelRequest", object{"id": 2}) },
		"close":    func(b *buffer, _ string) { b.notify("textDocument/didClose", object{"textDocument": b.id()}) },
		"shutdown": func(b *buffer, _ string) { b.mustCall("shutdown", nil, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t).open("a.js", endless)
			b.configure(object{"timeoutMs": 600_000})
			result := make(chan error)
			go func() { result <- b.run("runswhen.trace", nil, nil) }()
			stop(b, await[struct{ Token string }](b.editor, "$/progress", nil).Token)
			equal(t, "code", codeOf(<-result), protocol.CodeRequestCancelled)
		})
	}
}

func TestTimeoutIsASetting(t *testing.T) {
	b := start(t).open("a.js", endless)
	b.configure(object{"timeoutMs": 200})
	var result traced
	b.mustRun("runswhen.trace", nil, &result)
	equal(t, "end", result.End, "limit")
	contains(t, await[struct{ Message string }](b.editor, "window/showMessage", nil).Message, "200")
}

func TestHover(t *testing.T) {
	b := start(t).open("a.js", example(t, "zero-delay.js"))
	contains(t, b.hover("setTimeout"), "runs after sync code")
	contains(t, b.hover("serveDessert"), "runs after sync code", "main course", b.uri+"#L")
	contains(t, b.hover("console.log('starter"), "runs now", "with the sync code")
}

func TestHoverOnACallTellsOfItsCallback(t *testing.T) {
	e := start(t)
	contains(t, e.open("a.js", example(t, "minimum-delay.js")).hover("setTimeout"), "no sooner than 100 ms", "line 6 holds")
	contains(t, e.open("b.js", race).hover("setImmediate"), "either order with [line 1]")
	contains(t, e.open("d.js", "(async () => {\nawait 1;\n})();\nconsole.log('sync');").hover("await"), "Just before: [line 4]")
	twice := e.open("c.js", "function f() {}\nqueueMicrotask(f);\nconsole.log('sync');\nsetTimeout(f, 50);\nsetTimeout(() => console.log('first'));")
	contains(t, twice.hover("queueMicrotask"), "Just before: [line 3]")
	equal(t, "the other call's neighbour", strings.Contains(twice.hover("f, 50"), "[line 3]"), false)
}

func TestClientThatCannotRefreshHintsIsShownTheTimeline(t *testing.T) {
	e := connect(t)
	e.initialize(object{"capabilities": object{"window": object{"showDocument": object{"support": true}}}})
	b := e.open("a.js", race)
	b.mustRun("runswhen.trace", nil, nil)
	timeline, err := os.ReadFile(uri.URI(await[struct{ URI string }](e, "window/showDocument", nil).URI).FsPath())
	equal(t, "reading the timeline", err, nil)
	contains(t, string(timeline), "› immediate")

	b.edit(0, 0, ")")
	contains(t, b.run("runswhen.trace", nil, nil).Error(), "a.js:1:1")
	contains(t, await[struct{ Message string }](e, "window/showMessage", nil).Message, "a.js:1:1")
}

func TestHoverKeepsUsersTextAsText(t *testing.T) {
	b := start(t).open("a.js", "console.log('![x](http://x) <b> `');\nsetTimeout(() => console.log(1));\n")
	hover := b.hover("console.log(1")
	contains(t, hover, `!\[x\](http\://x) \<b\>`)
	equal(t, "markup", strings.Contains(hover, "<b>"), false)
}

func TestOrderHints(t *testing.T) {
	b := start(t).open("a.js", "Promise.resolve().then(() => {\n  console.log('b');\n});\nconsole.log('a');\n")
	hints := b.hints()
	contains(t, hints[2], "2", "microtask")
	contains(t, hints[4], "1")
	b.edit(0, 0, "(\n")
	equal(t, "the hint, moved through a syntax error", b.hints()[3], hints[2])
	equal(t, "hints with nothing deferred", len(b.open("b.js", "console.log(1);").hints()), 0)
}

func TestAnExportedFunctionThatDefersHasALens(t *testing.T) {
	e := start(t)
	for text, want := range map[string]string{
		"export async function load(id, { fresh }) {}\nexport const add = (a) => a + 1;\nasync function inner() {}": "[[load()] load(id, {})]",
		"const load = async () => {};\nexport { load as get };":                                                     "[[get()] <nil>]",
		"export default function (ms) { setTimeout(() => {}, ms); }":                                                "[[default()] default(ms)]",
		"exports.load = async (id) => {};":                                                                          "[[load()] load(id)]",
		"async function load() {}\nmodule.exports = { load };":                                                      "[[load()] <nil>]",
		"module.exports = async () => {};":                                                                          "[[default()] <nil>]",
	} {
		b := e.open("a.js", text)
		lenses := b.lenses()
		equal(t, "lenses of "+text, fmt.Sprint(titles(lenses)), "[Trace a call]")
		arguments := lenses[0].Arguments[0]
		equal(t, "call of "+text, fmt.Sprint([]any{arguments["calls"], arguments["template"]}), want)
		var result traced
		b.mustRun(lenses[0].Command, arguments, &result)
		equal(t, "the trace of "+text+" finds the function", strings.Contains(result.Report, "not defined"), false)
	}

	b := e.open("b.js", "export async function double(n) {\n  await 0;\n  console.log(2 * n);\n}")
	var result traced
	b.mustRun("runswhen.trace", object{"calls": []string{"double(2)", "double(3)"}}, &result)
	equal(t, "output", result.printed(), "[{4} {6}]")
	contains(t, b.run("runswhen.trace", object{"calls": []string{"double("}}, nil).Error(), "not a JavaScript expression")
}

func TestEndlessOutputIsStopped(t *testing.T) {
	b := start(t).open("a.js", "let n = 0;\nwhile (true) process.stdout.write(`${n++}\\n`);\n")
	b.configure(object{"timeoutMs": 600_000})
	b.mustRun("runswhen.replay", nil, nil)
	contains(t, b.hints()[2], "stopped here by the output limit", "#1 0", "and 99998 more")
}
