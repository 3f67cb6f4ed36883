package types_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/flowtest"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

var (
	mark  = regexp.MustCompile(`// ((?:native|lazy|library|none)\??)\s*$`)
	words = map[catalog.Thenable]string{
		catalog.NoThenable: "none", catalog.NativePromise: "native", catalog.LazyQuery: "lazy", catalog.LibraryPromise: "library",
	}
)

func TestWhatCallsGive(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/declarations.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]func(string) string{
		"plain":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			files := fstest.MapFS{}
			for _, file := range archive.Files {
				files[file.Name] = &fstest.MapFile{Data: []byte(saved(string(file.Data)))}
			}
			checkMarks(t, files)
		})
	}
}

func TestPackageSourceShowsWhatRunsAtOnce(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/declarations.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	project := flowtest.NewProject(t, files)
	program := flow.NewProgram(project, nil)
	for index, want := range []bool{true, false, false} {
		callback := project.File("callbacks.js").Funcs[index+1]
		if got := flow.AllNow(program.Runs(callback)); got != want {
			t.Errorf("line %d: runs at once is %v", callback.Site.Line(), got)
		}
	}
}

func checkMarks(t *testing.T, files fs.FS) {
	project := flowtest.NewProject(t, files)
	program, marks := flow.NewProgram(project, nil), 0
	for _, file := range project.Files() {
		outermost := map[int]ir.Node{}
		for _, fn := range file.Funcs {
			for _, call := range program.Calls(fn) {
				if known := outermost[call.Node.Line()]; call.Node.Span().Len() > known.Span().Len() {
					outermost[call.Node.Line()] = call.Node
				}
			}
		}
		for index, line := range strings.Split(file.Text, "\n") {
			want := mark.FindStringSubmatch(line)
			if want == nil {
				continue
			}
			marks++
			promised := program.PromiseOf(program.CallAt(outermost[index+1]))
			got := words[promised.Kind]
			if promised.Kind != catalog.NoThenable && !promised.Proven {
				got += "?"
			}
			if got != want[1] {
				t.Errorf("%s:%d: got %s: %s", file.Path, index+1, got, line)
			}
		}
	}
	if marks == 0 {
		t.Error("no line is marked")
	}
}
