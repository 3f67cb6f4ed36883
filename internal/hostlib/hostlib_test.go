package hostlib

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

// Modules load on first use, so a misspelt name would otherwise show only in the rare program that gets there.
func TestEveryModuleThatIsNamedExists(t *testing.T) {
	check := func(user, module string) {
		if !exists(module) && !strings.HasPrefix(module, "runtime/") {
			t.Errorf("%s names the module %q, which does not exist", user, module)
		}
	}
	for _, exports := range []map[string]Export{nodeGlobals(), browserGlobals(), builtins()} {
		for name, export := range exports {
			check(name, export.Module)
		}
	}
	required := regexp.MustCompile(`\brequire\('((?:core|node|web)/[^']+)'\)`)
	err := fs.WalkDir(sources, "js", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := sources.ReadFile(path)
		for _, match := range required.FindAllSubmatch(text, -1) {
			check(path, string(match[1]))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
