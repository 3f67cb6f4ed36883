package lsp_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/lsp"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/runtime"
)

// patience only keeps a broken server from hanging the tests.
const patience = time.Minute

func TestMain(m *testing.M) {
	runtime.ServeChild()
	// Rule pages are saved in the user's cache, wherever the system has that.
	home, err := os.MkdirTemp("", "runswhen-home")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		_ = os.Setenv(name, home)
	}
	m.Run()
}

type object = map[string]any

// The client reads the wire with types of its own, so that it does not share the server's mistakes.
type (
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	span struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	diagnostic struct {
		Range              span
		Severity           int
		Code, Message      string
		CodeDescription    struct{ Href string }
		RelatedInformation []struct {
			Location struct {
				URI   string
				Range span
			}
		}
	}
	published struct {
		URI         string
		Version     int
		Diagnostics []diagnostic
	}
	command struct {
		Title, Command string
		Arguments      []object
	}
)

var fullCapabilities = object{
	"textDocument": object{
		"hover":              object{"contentFormat": []string{"markdown"}},
		"publishDiagnostics": object{"relatedInformation": true, "codeDescriptionSupport": true},
		"codeAction":         object{"codeActionLiteralSupport": object{"codeActionKind": object{"valueSet": []string{"quickfix"}}}},
	},
	"window":       object{"workDoneProgress": true, "showDocument": object{"support": true}},
	"workspace":    object{"inlayHint": object{"refreshSupport": true}, "workspaceEdit": object{"documentChanges": true}},
	"experimental": object{"runswhenHost": true, "runswhenStale": true},
}

// editor is a client, connected to a server by pipes.
type editor struct {
	t    testing.TB
	dir  string
	conn jsonrpc2.Conn
	// wire leads to the server's input.
	wire   io.WriteCloser
	served func() error
	unit   syntax.Unit

	mu sync.Mutex
	// inbox has what the server has sent and no test has taken yet, by method.
	inbox   map[string][]json.RawMessage
	arrived chan struct{}
	// consent is what the user answers when the server asks. Nil is a refusal.
	consent any
}

func connect(t testing.TB) *editor {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	result := make(chan error, 1)
	go func() { result <- lsp.Serve(context.Background(), serverIn, serverOut, "1.2.3") }()

	e := &editor{t: t, dir: workspace.RealPath(t.TempDir()), wire: clientOut, inbox: map[string][]json.RawMessage{}, arrived: make(chan struct{}, 1)}
	e.served = sync.OnceValue(func() error { return <-result })
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{clientIn, clientOut}))
	e.conn.Go(context.Background(), e.receive)
	t.Cleanup(func() {
		_ = clientOut.Close()
		_ = e.served()
		_ = serverOut.Close()
		<-e.conn.Done()
		for _, message := range e.inbox["window/logMessage"] {
			t.Errorf("the server logged %s", message)
		}
	})
	return e
}

func start(t testing.TB) *editor {
	e := connect(t)
	e.initialize(object{"capabilities": fullCapabilities})
	return e
}

func (e *editor) initialize(params object) (result struct{ Capabilities object }) {
	params["rootUri"] = uri.File(e.dir)
	e.mustCall("initialize", params, &result)
	e.notify("initialized", object{})
	return result
}

func (e *editor) receive(_ context.Context, req *jsonrpc2.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	method := strings.Clone(req.Method())
	e.inbox[method] = append(e.inbox[method], append(json.RawMessage(nil), req.Params()...))
	select {
	case e.arrived <- struct{}{}:
	default:
	}
	if method == "window/showMessageRequest" {
		return e.consent, nil
	}
	return nil, nil
}

// await takes the messages of a method, in order, until one is accepted.
func await[M any](e *editor, method string, accept func(M) bool) M {
	e.t.Helper()
	deadline := time.After(patience)
	for {
		e.mu.Lock()
		var next json.RawMessage
		isThere := len(e.inbox[method]) > 0
		if isThere {
			next, e.inbox[method] = e.inbox[method][0], e.inbox[method][1:]
		}
		e.mu.Unlock()
		if isThere {
			var message M
			if err := json.Unmarshal(next, &message); err != nil && len(next) > 0 {
				e.t.Fatal(err)
			}
			if accept == nil || accept(message) {
				return message
			}
			continue
		}
		select {
		case <-e.arrived:
		case <-deadline:
			e.t.Fatalf("the expected %s never came", method)
		}
	}
}

func (e *editor) call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var raw jsonrpc2.RawMessage
	if _, err := e.conn.Call(ctx, method, params, &raw); err != nil || result == nil || len(raw) == 0 {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (e *editor) mustCall(method string, params, result any) {
	e.t.Helper()
	if err := e.call(method, params, result); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	if err := e.conn.Notify(context.Background(), method, params); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) configure(settings object) {
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"runswhen": settings}})
}

func (e *editor) write(name, text string) string {
	path := filepath.Join(e.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		e.t.Fatal(err)
	}
	return string(uri.File(path))
}

func example(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("..", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// buffer is a document as the editor has it.
type buffer struct {
	*editor
	uri     string
	text    string
	version int
}

// open saves a file and opens it.
func (e *editor) open(name, text string) *buffer {
	return e.openURI(e.write(name, text), "javascript", text)
}

func (e *editor) openURI(uri, language, text string) *buffer {
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": uri, "languageId": language, "version": 1, "text": text}})
	return &buffer{e, uri, text, 1}
}

func (b *buffer) id() object { return object{"uri": b.uri} }

func (b *buffer) position(offset int) position {
	line, column := syntax.NewLines(b.text).LineColumn(int32(offset), b.unit)
	return position{line, column}
}

func (b *buffer) offset(at position) int {
	return int(syntax.NewLines(b.text).Offset(at.Line, at.Character, b.unit))
}

func (b *buffer) source(at span) string { return b.text[b.offset(at.Start):b.offset(at.End)] }

func (b *buffer) index(text string) int {
	b.t.Helper()
	at := strings.Index(b.text, text)
	if at < 0 {
		b.t.Fatalf("the buffer has no %q", text)
	}
	return at
}

func (b *buffer) edit(start, end int, text string) {
	b.version++
	change := object{"range": span{b.position(start), b.position(end)}, "text": text}
	b.text = b.text[:start] + text + b.text[end:]
	b.notify("textDocument/didChange", object{"textDocument": object{"uri": b.uri, "version": b.version}, "contentChanges": []object{change}})
}

func (b *buffer) replace(old, text string) {
	b.t.Helper()
	b.edit(b.index(old), b.index(old)+len(old), text)
}

// diagnostics waits for the next ones of the current version.
func (b *buffer) diagnostics() []diagnostic {
	b.t.Helper()
	return await(b.editor, "textDocument/publishDiagnostics", func(p published) bool { return p.URI == b.uri && p.Version == b.version }).Diagnostics
}

// hover gives the text of the hover at the start of the first occurrence of text, or "".
func (b *buffer) hover(text string) string {
	b.t.Helper()
	var result struct{ Contents struct{ Value string } }
	b.mustCall("textDocument/hover", object{"textDocument": b.id(), "position": b.position(b.index(text))}, &result)
	return result.Contents.Value
}

func (b *buffer) whole() span { return span{End: b.position(len(b.text))} }

// hints gives the labels on each line, counted from 1.
func (b *buffer) hints() map[int]string {
	b.t.Helper()
	var hints []struct {
		Position position
		Label    string
	}
	b.mustCall("textDocument/inlayHint", object{"textDocument": b.id(), "range": b.whole()}, &hints)
	labels := map[int]string{}
	for _, hint := range hints {
		labels[hint.Position.Line+1] += hint.Label
	}
	return labels
}

func (b *buffer) lenses() (commands []command) {
	b.t.Helper()
	var lenses []struct{ Command command }
	b.mustCall("textDocument/codeLens", object{"textDocument": b.id()}, &lenses)
	for _, lens := range lenses {
		commands = append(commands, lens.Command)
	}
	return commands
}

type action struct {
	Title, Kind string
	Command     command
	Edit        struct {
		DocumentChanges []struct {
			TextDocument struct{ Version int }
			Edits        []struct {
				Range   span
				NewText string
			}
		}
	}
}

func (b *buffer) actions(only ...string) (actions []action) {
	b.t.Helper()
	b.mustCall("textDocument/codeAction", object{"textDocument": b.id(), "range": b.whole(), "context": object{"diagnostics": []any{}, "only": only}}, &actions)
	return actions
}

// run executes a command on the buffer.
func (b *buffer) run(name string, arguments object, result any) error {
	if arguments == nil {
		arguments = object{}
	}
	arguments["uri"] = b.uri
	return b.call("workspace/executeCommand", object{"command": name, "arguments": []object{arguments}}, result)
}

func (b *buffer) mustRun(name string, arguments object, result any) {
	b.t.Helper()
	if err := b.run(name, arguments, result); err != nil {
		b.t.Fatalf("%s: %v", name, err)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("expected %q in:\n%s", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
