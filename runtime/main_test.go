package runtime

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

func TestMain(m *testing.M) {
	ServeChild()
	os.Exit(m.Run())
}

// fileRequest asks for a file on the disk, in the host that its extension suggests.
func fileRequest(t testing.TB, path string) Request {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	request := Request{Path: path, Text: syntax.Decode(raw)}
	if syntax.KindOf(path) == syntax.Page {
		request.Host = syntax.Browser
	}
	return request
}

// textRequest asks for an unsaved file in an empty project.
func textRequest(t testing.TB, name, text string) Request {
	t.Helper()
	return Request{Path: filepath.Join(t.TempDir(), name), Text: text}
}

func mustRun(t testing.TB, request Request) *trace.Trace {
	t.Helper()
	result, err := Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// written is all that a run wrote to one stream.
func written(result *trace.Trace, stream string) string {
	var text strings.Builder
	for _, output := range result.Output {
		if output.Stream == stream {
			text.WriteString(output.Written())
		}
	}
	return text.String()
}
