package workspace

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/runswhen/runswhen/project/config"
)

// IsProject reports whether something marks a folder as a project.
// The home folder never is one, although many keep their settings in a repository there.
func IsProject(dir string) bool {
	if home, _ := os.UserHomeDir(); dir == filepath.Dir(dir) || home != "" && dir == RealPath(home) {
		return false
	}
	return slices.ContainsFunc([]string{".git", "package.json", config.Name}, func(mark string) bool {
		return exists(filepath.Join(dir, mark))
	})
}
