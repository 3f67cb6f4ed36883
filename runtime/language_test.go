package runtime

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/trace"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden files; those in testdata/language are recorded from Node")

// TestLanguage compares each program of testdata/language with what Node printed, which is in the .out file beside it.
// Folders there hold what the programs import.
func TestLanguage(t *testing.T) {
	paths := need.Files(t, "testdata/language/*.*[jt]s")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			result := mustRun(t, fileRequest(t, path))
			if result.ExitCode != 0 {
				t.Errorf("exit %d: %s%#v", result.ExitCode, written(result, trace.Stderr), result.Limit)
			}
			compareGolden(t, path+".out", written(result, trace.Stdout), func() string { return nodeOutput(t, path) })
		})
	}
}

func nodeOutput(t *testing.T, path string) string {
	t.Helper()
	node := exec.CommandContext(t.Context(), "node", "--experimental-transform-types", "--no-warnings", path)
	node.Env, node.Stderr = []string{"TZ=UTC", "LANG=en_US.UTF-8"}, os.Stderr
	output, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

// compareGolden reports each line of got that differs from the file, which -update first fills with truth.
func compareGolden(t *testing.T, path, got string, truth func() string) {
	t.Helper()
	if *updateGolden {
		if err := os.WriteFile(path, []byte(truth()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(strings.ReplaceAll(string(want), "\r\n", "\n"), "\n")
	if len(gotLines) != len(wantLines) {
		t.Fatalf("%s: got\n%s\nwant\n%s", path, got, want)
	}
	for i, line := range gotLines {
		if line != wantLines[i] {
			t.Errorf("%s:%d:\n got %s\nwant %s", path, i+1, line, wantLines[i])
		}
	}
}

// TestBuiltLanguage covers what Node cannot run without a build.
func TestBuiltLanguage(t *testing.T) {
	result := mustRun(t, fileRequest(t, "testdata/built/main.tsx"))
	if got := written(result, trace.Stdout); got != "decorated render\n<h1>Hello</h1>\n" {
		t.Errorf("printed %q", got)
	}
	if len(result.Errors) != 1 || result.Errors[0].String() != "main.tsx:11:35" || result.Output[1].String() != "main.tsx:10:5" {
		t.Errorf("got the errors %#v and the output %#v", result.Errors, result.Output)
	}
}
