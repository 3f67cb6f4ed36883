// Package flowtest gives tests a project whose files import one another.
package flowtest

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/types"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Project is an [ir.Loader] that follows relative imports in a file system.
type Project struct {
	t     testing.TB
	files fs.FS
	mu    sync.Mutex
	cache map[string]*ir.File
	// declarations has a *types.Module by its name.
	declarations sync.Map
	// paths has the relative paths in each *ir.File.
	paths sync.Map
}

// NewProject makes a project that fails the test where a file does not parse.
func NewProject(t testing.TB, files fs.FS) *Project {
	return &Project{t: t, files: files, cache: map[string]*ir.File{}}
}

// File is the lowered file with that name, or nil.
func (p *Project) File(name string) *ir.File {
	p.mu.Lock()
	defer p.mu.Unlock()
	if file, ok := p.cache[name]; ok {
		return file
	}
	content, err := fs.ReadFile(p.files, name)
	if err != nil || !syntax.HoldsCode(name) {
		return nil
	}
	parsed, err := syntax.Parse(name, syntax.Decode(content))
	if err != nil {
		p.t.Error(err)
		return nil
	}
	p.cache[name] = ir.Lower(parsed)
	return p.cache[name]
}

// Files lists every file that holds code, by name.
func (p *Project) Files() []*ir.File {
	var files []*ir.File
	err := fs.WalkDir(p.files, ".", func(name string, _ fs.DirEntry, err error) error {
		if file := p.File(name); file != nil {
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		p.t.Fatal(err)
	}
	return files
}

// Import implements [ir.Loader].
func (p *Project) Import(from *ir.File, specifier string) *ir.File {
	if !strings.HasPrefix(specifier, ".") {
		return nil
	}
	name := path.Join(path.Dir(from.Path), specifier)
	for _, candidate := range []string{name, name + ".js", name + ".ts", strings.TrimSuffix(name, ".js") + ".ts", name + "/index.js"} {
		if file := p.File(candidate); file != nil {
			return file
		}
	}
	return nil
}

// Declarations implements [types.Loader]. Packages are in the node_modules at the root.
func (p *Project) Declarations(from, specifier string) *types.Module {
	name := path.Join("node_modules", specifier)
	if strings.HasPrefix(specifier, ".") {
		name = path.Join(path.Dir(from), strings.TrimSuffix(specifier, ".d.ts"))
	}
	for _, candidate := range []string{name + ".d.ts", name + "/index.d.ts"} {
		if content, err := fs.ReadFile(p.files, candidate); err == nil {
			module, _ := p.declarations.LoadOrStore(candidate, types.NewModule(candidate, syntax.Decode(content)))
			return module.(*types.Module)
		}
	}
	return nil
}

// Installed implements flow.InstalledLoader.
func (p *Project) Installed(from *ir.File, specifier string) *ir.File {
	if strings.HasPrefix(specifier, ".") {
		return p.Import(from, specifier)
	}
	return p.File(path.Join("node_modules", specifier, "index.js"))
}

// Alias implements [ir.Project].
func (p *Project) Alias(*ir.File, string) string { return "" }

// Search implements [ir.Project]. One file system holds many cases, so each folder at the root is a project of its own,
// and a file at the root is in one with the files that import it.
func (p *Project) Search(from *ir.File, query ir.Query) ir.Matches {
	folder, _, isInFolder := strings.Cut(from.Path, "/")
	reached, others := []*ir.File{from}, p.Files()
	for i := 0; i < len(reached) && (i == 0 || query.Reach != ir.Importers); i++ {
		for _, other := range others {
			isBeside := query.Reach >= ir.OwnPackage && isInFolder && strings.HasPrefix(other.Path, folder+"/")
			if !slices.Contains(reached, other) && (isBeside || p.names(other, reached[i])) {
				reached = append(reached, other)
			}
		}
	}
	return ir.Matches{Files: slices.Values(reached[1:]), Complete: true}
}

var relativePath = regexp.MustCompile(`['"](\.\.?/[^'"]*)`)

func (p *Project) names(from, file *ir.File) bool {
	paths, ok := p.paths.Load(from)
	if !ok {
		paths, _ = p.paths.LoadOrStore(from, relativePath.FindAllStringSubmatch(from.Text, -1))
	}
	return slices.ContainsFunc(paths.([][]string), func(match []string) bool { return p.Import(from, match[1]) == file })
}
