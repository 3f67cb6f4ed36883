package workspace

import (
	"path/filepath"

	"github.com/runswhen/runswhen/analysis/ir"
)

// Manifest implements flow.Manifests.
func (s *Snapshot) Manifest(file *ir.File) string {
	path := FindUp(filepath.Dir(Absolute(s.Dir, file.Path)), "package.json")
	if path == "" {
		return ""
	}
	return s.File(path).Text
}
