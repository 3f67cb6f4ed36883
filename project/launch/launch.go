// Package launch works out the commands by which an editor can record a file, a test in it, or a script of its package.
// It runs nothing.
package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/workspace"
)

// Launcher gives the commands around one file. No shell is to read them.
type Launcher struct {
	// Dir is where they run: the folder of the nearest package.json, or else the file's own.
	Dir string

	snapshot *workspace.Snapshot
	file     *workspace.File
}

// New makes the launcher of a file.
func New(snapshot *workspace.Snapshot, file *workspace.File) *Launcher {
	dir := filepath.Dir(file.Path)
	return &Launcher{Dir: filepath.Dir(cmp.Or(workspace.FindUp(dir, manifestName), file.Path)), snapshot: snapshot, file: file}
}

const manifestName = "package.json"

type manifest struct {
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
	// Bin is a path, or a path for each command.
	Bin any
}

// manifestAt reads a package.json. One that is missing or damaged says nothing.
func (l *Launcher) manifestAt(path string) (read manifest) {
	_ = json.Unmarshal([]byte(l.snapshot.File(path).Text), &read)
	return read
}

// Scripts gives the text of each script of the package, by its name.
func (l *Launcher) Scripts() map[string]string {
	scripts := l.manifestAt(filepath.Join(l.Dir, manifestName)).Scripts
	// npm would take these for its own flags. On Windows it is a batch file, so a shell does read the others.
	maps.DeleteFunc(scripts, func(name, _ string) bool { return !plainName().MatchString(name) })
	return scripts
}

var plainName = pattern.Lazy(`^[\pL\pN_@.][\pL\pN_@.:/+ -]*$`)

// Script gives the command of one of Scripts.
func (l *Launcher) Script(name string) ([]string, error) {
	if _, found := l.Scripts()[name]; !found {
		return nil, fmt.Errorf("the package of %s has no script %q", l.file.Name, name)
	}
	return []string{"npm", "run", name}, nil
}

// Program gives the command that runs the file itself.
func (l *Launcher) Program() ([]string, error) {
	if err := l.checkFile(); err != nil {
		return nil, err
	}
	return append(l.node(), l.argument(l.file.Path)), nil
}

func (l *Launcher) checkFile() error {
	switch {
	case l.file.Untitled:
		return errors.New("a recording runs what is on the disk, so save this text in a file first")
	case syntax.KindOf(l.file.Path) != syntax.Plain:
		return fmt.Errorf("%s is not a script that Node can run", l.file.Name)
	}
	return nil
}

func (l *Launcher) node() []string {
	if syntax.DialectOf(l.file.Path).TypeScript && l.installed(catalog.TypeScriptLoader) != "" {
		return []string{"node", "--import", catalog.TypeScriptLoader}
	}
	return []string{"node"}
}

// argument names a file so that it cannot be taken for a flag.
func (l *Launcher) argument(path string) string {
	name := workspace.Relative(l.Dir, path)
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}

// installed gives the path of the package.json of a package that the file can import, or "".
func (l *Launcher) installed(name string) string {
	return workspace.FindUp(l.Dir, filepath.Join("node_modules", name, manifestName))
}

// Tests gives the command that runs one test or suite of the file or, with nil, all of them.
func (l *Launcher) Tests(code *ir.File, only *timing.Test) ([]string, error) {
	if err := l.checkFile(); err != nil {
		return nil, err
	}
	runner := l.Runner(code)
	if runner == nil {
		return nil, fmt.Errorf("the tests of %s are for none of node:test, Vitest, Jest and Mocha; record the script that runs them", l.file.Name)
	}
	command := l.node()
	if runner.Package != "" {
		// Its own script spares the start of npx, which might also download it.
		script := l.scriptOf(runner.Package)
		if script == "" {
			return nil, fmt.Errorf("%s is not installed; install the project's packages first", runner.Package)
		}
		command = []string{"node", l.argument(script)}
	}
	command = append(command, runner.Arguments...)
	if only != nil {
		command = append(command, runner.Filter+"="+testPattern(only, runner.Separator))
	}
	return append(command, l.argument(l.file.Path)), nil
}

func (l *Launcher) scriptOf(name string) string {
	path := l.installed(name)
	if path == "" {
		return ""
	}
	bin := l.manifestAt(path).Bin
	if each, ok := bin.(map[string]any); ok {
		bin = each[name]
	}
	if script, ok := bin.(string); ok {
		return filepath.Join(filepath.Dir(path), script)
	}
	return ""
}

// testPattern matches the whole title of a test, or that of each test in a suite.
func testPattern(test *timing.Test, separator string) string {
	parts := make([]string, len(test.Titles))
	for i, title := range test.Titles {
		parts[i] = cmp.Or(regexp.QuoteMeta(title), ".*")
	}
	end := "$"
	if test.IsSuite {
		end = "( |$)"
	}
	// A runner that counts the file as a nameless suite puts a space before the first title.
	return "^ ?" + strings.Join(parts, separator) + end
}

// Runner gives the runner of the file's tests, or nil. It goes by what the file imports, then by the test script, and
// then by the dependencies, of each package from the nearest outwards.
func (l *Launcher) Runner(code *ir.File) *catalog.Runner {
	find := func(matches func(catalog.Runner) bool) *catalog.Runner {
		if at := slices.IndexFunc(catalog.Runners, matches); at >= 0 {
			return &catalog.Runners[at]
		}
		return nil
	}
	if runner := find(func(runner catalog.Runner) bool { return loads(code, runner.Module) }); runner != nil {
		return runner
	}
	// A test function that comes from elsewhere, such as Playwright's or AVA's, is not for the package's usual runner.
	if !usesGlobalTests(code) {
		return nil
	}
	for dir := l.Dir; ; dir = filepath.Dir(dir) {
		read := l.manifestAt(filepath.Join(dir, manifestName))
		runner := cmp.Or(
			find(func(runner catalog.Runner) bool {
				return slices.Contains(strings.Fields(read.Scripts["test"]), runner.Package)
			}),
			find(func(runner catalog.Runner) bool {
				return read.DevDependencies[runner.Package] != "" || read.Dependencies[runner.Package] != ""
			}),
		)
		if runner != nil || dir == filepath.Dir(dir) {
			return runner
		}
	}
}

func usesGlobalTests(code *ir.File) (uses bool) {
	for name := range code.Globals {
		if catalog.BrowserTestGlobals[name] {
			return false
		}
		uses = uses || catalog.TestDeclarers[name] || catalog.SuiteDeclarers[name]
	}
	return uses
}

// loads reports whether a file imports a module, or passes its name to a call such as require.
func loads(code *ir.File, module string) bool {
	return slices.ContainsFunc(code.Scripts, func(script *ir.Script) bool {
		for n := range script.Body.All() {
			if n.Op() == ir.Call && len(n.List()) == 1 && n.Arg(0).Op() == ir.String && n.Arg(0).Name() == module {
				return true
			}
		}
		return slices.ContainsFunc(script.Imports, func(each ir.Dependency) bool { return each.Specifier == module })
	})
}
