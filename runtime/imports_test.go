package runtime

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/runswhen/runswhen/trace"
)

func TestImportsResolveAsInNodeAndTypeScript(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/imports.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	root := t.TempDir()
	if err != nil || os.CopyFS(root, files) != nil {
		t.Fatal("cannot write the projects: ", err)
	}
	ran := 0
	for _, file := range archive.Files {
		if !strings.HasPrefix(path.Base(file.Name), "main.") {
			continue
		}
		ran++
		request := fileRequest(t, filepath.Join(root, file.Name))
		request.Root = root
		result := mustRun(t, request)
		if got := written(result, trace.Stdout); got != "11\n" {
			t.Errorf("%s printed %q\n%s", file.Name, got, written(result, trace.Stderr))
		}
	}
	if ran == 0 {
		t.Fatal("there are no projects")
	}
}
