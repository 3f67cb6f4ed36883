package workspace

import (
	"path/filepath"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Manifest implements flow.Manifests.
func (s *Snapshot) Manifest(file *ir.File) string {
	path := FindUp(filepath.Dir(Absolute(s.Dir, file.Path)), "package.json")
	if path == "" {
		return ""
	}
	return s.File(path).Text
}

// ConfiguredHost implements flow.HostSettings.
func (s *Snapshot) ConfiguredHost(file *ir.File) syntax.Host {
	path := Absolute(s.Dir, file.Path)
	settings, _ := s.Config(filepath.Dir(path))
	return settings.Host(path)
}
