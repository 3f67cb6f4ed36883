package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// maxNeighbours bounds the files that are read to find the importers of one.
const maxNeighbours = 200

// Neighbours lists the files that mention the name of file, in its folder, the one above, and the folders in either.
func (s *Snapshot) Neighbours(file *ir.File) (found []*ir.File) {
	path := Absolute(s.Dir, file.Path)
	dir, stem := filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	read := map[string]bool{path: true}
	for _, root := range []string{dir, filepath.Dir(dir)} {
		for _, pattern := range []string{"*", "*/*"} {
			// The only error is for a bad pattern.
			names, _ := fs.Glob(os.DirFS(root), pattern)
			for _, name := range names {
				other := filepath.Join(root, name)
				if read[other] || len(read) > maxNeighbours || !syntax.HoldsCode(other) {
					continue
				}
				read[other] = true
				if neighbour := s.File(other); strings.Contains(neighbour.Text, stem) {
					if code, err := neighbour.Code(); err == nil {
						found = append(found, code)
					}
				}
			}
		}
	}
	return found
}
