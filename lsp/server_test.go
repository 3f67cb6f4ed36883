package lsp_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/lsp"
)

const busyWait = "const end = Date.now() + 500;\nwhile (Date.now() < end);\n"

func codeOf(err error) jsonrpc2.Code {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return coded.Code
	}
	return 0
}

func TestLifecycle(t *testing.T) {
	e := connect(t)
	equal(t, "a request before initialize", codeOf(e.call("textDocument/hover", object{}, nil)), jsonrpc2.ServerNotInitialized)
	early := e.open("early.js", "setTimeout(() => {});")
	equal(t, "encoding", e.initialize(object{"capabilities": object{}}).Capabilities["positionEncoding"], any("utf-16"))
	equal(t, "hover in a document opened too early", early.hover("setTimeout"), "")
	equal(t, "a second initialize", codeOf(e.call("initialize", object{}, nil)), jsonrpc2.InvalidRequest)
	e.mustCall("shutdown", nil, nil)
	equal(t, "a request after shutdown", codeOf(e.call("textDocument/hover", object{}, nil)), jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	equal(t, "result", e.served(), nil)
}

func TestRequestsAreAnsweredAlthoughTheInputHasEnded(t *testing.T) {
	var in, out strings.Builder
	for _, members := range []string{`"id":1,"method":"initialize"`, `"id":2,"method":"textDocument/codeLens"`, `"id":3,"method":"shutdown"`} {
		in.WriteString(frame(`{"jsonrpc":"2.0",` + members + `}`))
	}
	equal(t, "result", lsp.Serve(t.Context(), strings.NewReader(in.String()), &out, "1"), nil)
	contains(t, out.String(), `"id":1,"result":{`, `"id":2,"result":[]`, `"id":3,"result":null`)
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestExitWithoutShutdown(t *testing.T) {
	e := start(t)
	e.notify("exit", nil)
	equal(t, "result", e.served(), lsp.ErrNoShutdown)
}

func TestBadMessagesDoNotEndTheServer(t *testing.T) {
	e := start(t)
	for _, body := range []string{`{"jsonrpc":"2.0","method":`, `[]`, `42`, `{}`, `{"jsonrpc":"2.0","id":{},"method":7}`} {
		if _, err := fmt.Fprint(e.wire, frame(body)); err != nil {
			t.Fatal(err)
		}
	}
	e.notify("$/unknown", object{})
	e.notify("$/cancelRequest", object{"id": 999})
	e.notify("textDocument/didOpen", object{"textDocument": 7})
	await[object](e, "window/logMessage", nil)
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": "file:///closed.js", "version": 2}})
	await[object](e, "window/logMessage", nil)
	equal(t, "unknown method", codeOf(e.call("$/unknown", nil, nil)), jsonrpc2.MethodNotFound)
	equal(t, "bad parameters", codeOf(e.call("textDocument/hover", object{"position": "x"}, nil)), jsonrpc2.InvalidParams)
	equal(t, "unknown command", codeOf(e.call("workspace/executeCommand", object{"command": "x"}, nil)), jsonrpc2.InvalidParams)
	equal(t, "findings", len(e.open("a.js", busyWait).diagnostics()), 1)
}

func TestPositionsCountTheAgreedUnit(t *testing.T) {
	for encoding, column := range map[string]int{"utf-16": 8, "utf-8": 11} {
		e := connect(t)
		result := e.initialize(object{"capabilities": object{"general": object{"positionEncodings": []string{encoding}}}})
		equal(t, "encoding", result.Capabilities["positionEncoding"], any(encoding))
		b := e.open("é ☕.js", strings.Replace(busyWait, "\nwhile", "\r\n/*é😀*/ while", 1))
		equal(t, encoding, b.diagnostics()[0].Range.Start, position{1, column})
	}
}

func TestURIsComeBackAsTheyWereSpelled(t *testing.T) {
	e := start(t)
	b := e.openURI(string(uri.File(e.dir))+"/+page@%c3%a9.js", "javascript", "console.log(1);\n"+busyWait)
	b.replace("500", "600")
	equal(t, "findings", len(b.diagnostics()), 1)
	lens := b.lenses()[0]
	var result struct{ URIs map[string]string }
	b.mustCall("workspace/executeCommand", object{"command": lens.Command, "arguments": lens.Arguments}, &result)
	equal(t, "uri", result.URIs["+page@é.js"], b.uri)
}

func TestFilePastALimitIsRefusedAlone(t *testing.T) {
	e := start(t)
	deep := e.open("deep.js", strings.Repeat("(", 250_000)+strings.Repeat(")", 250_000))
	contains(t, deep.diagnostics()[0].Message, "Not checked", "limit")
	contains(t, deep.run("runswhen.trace", nil, nil).Error(), "limit")
	equal(t, "findings elsewhere", len(e.open("a.js", busyWait).diagnostics()), 1)
}

func TestUntitledBufferHasItsLanguage(t *testing.T) {
	b := start(t).openURI("untitled:Untitled-1", "typescript", "const n: number = 1;\nconsole.log(n);\n"+busyWait)
	equal(t, "rule", b.diagnostics()[0].Code, "busy-wait")
	var result struct{ URIs map[string]string }
	b.mustRun("runswhen.trace", nil, &result)
	equal(t, "uri", result.URIs["Untitled-1.ts"], b.uri)
	equal(t, "result", b.hints()[2], "#1 1 · 0 ms")
}

func TestHoverIsInThePreferredFormat(t *testing.T) {
	for formats, isMarkdown := range map[string]bool{"markdown plaintext": true, "plaintext markdown": false, "other markdown": true, "": false} {
		e := connect(t)
		e.initialize(object{"capabilities": object{"textDocument": object{"hover": object{"contentFormat": strings.Fields(formats)}}}})
		equal(t, formats, strings.HasPrefix(e.open("a.js", "console.log(1);").hover("log"), "**"), isMarkdown)
	}
}

func TestHintsStandAtTheEndOfTheirLine(t *testing.T) {
	const line = "process.nextTick(() => console.log('tick')); console.log('sync');"
	b := start(t).open("a.js", line+"\r\n")
	var hints []struct {
		Position position
		Label    string
	}
	b.mustCall("textDocument/inlayHint", object{"textDocument": b.id(), "range": b.whole()}, &hints)
	equal(t, "hints", fmt.Sprint(hints), fmt.Sprintf("[{{0 %d} 2 nextTick | 1 sync}]", len(line)))
}

func TestTheServerEndsWithItsClientsProcess(t *testing.T) {
	client := exec.Command(os.Args[0], "-test.run=^$")
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	e := connect(t)
	// Until it is waited for, a process can be found even if it has ended.
	e.initialize(object{"capabilities": object{}, "processId": client.Process.Pid})
	equal(t, "the client's end", client.Wait(), nil)
	equal(t, "result", e.served(), lsp.ErrNoShutdown)
}
