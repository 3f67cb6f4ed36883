package runswhen_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/runswhen/runswhen/"

// layers says which packages may import what. Tests may import anything.
var layers = []struct {
	imports   []string
	onlyFrom  []string
	neverFrom []string
}{
	{imports: []string{"go.lsp.dev"}, onlyFrom: []string{"lsp"}},
	{imports: []string{"github.com/dop251/goja"}, onlyFrom: []string{"runtime", "trace/build"}},
	{imports: []string{module + "lsp"}, onlyFrom: []string{"cmd"}},
	{imports: []string{"github.com/ije/esbuild-internal/js_ast"}, neverFrom: []string{"analysis/flow", "analysis/rules", "analysis/timing"}},
	{
		imports:   []string{"os", "net/http", "syscall", module + "runtime", module + "project/workspace", module + "internal/resolve"},
		neverFrom: []string{"analysis", "internal/eventloop", "internal/catalog", "internal/syntax", "internal/hostlib"},
	},
	{imports: []string{module + "analysis"}, neverFrom: []string{"internal/eventloop", "internal/catalog", "internal/syntax"}},
	{imports: []string{module + "analysis/order", module + "analysis/rules"}, neverFrom: []string{"runtime", "analysis/flow", "analysis/timing"}},
}

func within(name string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return name == root || strings.HasPrefix(name, root+"/") })
}

func TestImportsPointOneWay(t *testing.T) {
	files := 0
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return filepath.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		from := path.Dir(filepath.ToSlash(name))
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			for _, layer := range layers {
				if within(imported, layer.imports) && (within(from, layer.neverFrom) || layer.onlyFrom != nil && !within(from, layer.onlyFrom)) {
					t.Errorf("%s imports %s", name, imported)
				}
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}
