package flowtest

import (
	"io/fs"
	"path"

	"github.com/runswhen/runswhen/analysis/ir"
)

// Manifest implements flow.Manifests, for a package.json beside the file.
func (p *Project) Manifest(file *ir.File) string {
	text, _ := fs.ReadFile(p.files, path.Join(path.Dir(file.Path), "package.json"))
	return string(text)
}
