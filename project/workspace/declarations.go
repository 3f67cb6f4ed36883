package workspace

import (
	"strings"

	"github.com/runswhen/runswhen/analysis/types"
)

// A reader finds Declarations by this interface alone, so losing it must not go unnoticed.
var _ types.Loader = (*Snapshot)(nil)

// Declarations implements types.Loader.
func (s *Snapshot) Declarations(from, specifier string) *types.Module {
	// The resolver keeps the specifier, which must not keep its file's text alive.
	path := s.resolver.Declarations(Absolute(s.Dir, from), strings.Clone(specifier))
	if path == "" {
		return nil
	}
	file := s.File(path)
	if file.declarations.Load() == nil {
		file.declarations.CompareAndSwap(nil, types.NewModule(path, file.Text))
	}
	return file.declarations.Load()
}
