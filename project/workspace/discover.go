package workspace

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
)

// dependencies is the folder in which packages are installed.
const dependencies = "node_modules"

// Discover lists the files to lint under the given paths, as sorted absolute paths.
//
// In folders it skips node_modules, symbolic links, and whatever .gitignore or the configuration ignores. A file that is
// named outright is skipped only if the configuration ignores it. A folder that cannot be read is listed as if it
// were a file, so that it is reported. A path that does not exist, or holds no file to lint, is an error.
func (s *Snapshot) Discover(paths []string) ([]string, error) {
	var found []string
	for _, given := range paths {
		path := RealPath(Absolute(s.Dir, given))
		info, err := os.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %s", given, Cause(err))
		}
		before := len(found)
		if info.IsDir() {
			err = s.walk(path, inheritedIgnores(path), &found, new(math.MaxInt))
			if err == nil && len(found) == before {
				err = fmt.Errorf("%s holds no JavaScript, TypeScript or HTML file that is not ignored", given)
			}
		} else {
			err = s.addNamed(given, path, &found)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

func (s *Snapshot) addNamed(given, path string, found *[]string) error {
	if !syntax.HoldsCode(path) && !syntax.DialectOf(path).TypeScript && !isNodeScript(path) {
		return fmt.Errorf("%s is not a JavaScript, TypeScript, HTML, Vue or Svelte file, and has no #! line for node", given)
	}
	settings, err := s.Config(filepath.Dir(path))
	if !settings.Ignores(path, false) {
		*found = append(*found, path)
	}
	return err
}

var nodeShebang = pattern.Lazy(`^#!.*[/ \t]node(js)?(\s|$)`)

// isNodeScript says whether a file starts with a line such as `#!/usr/bin/env node`.
func isNodeScript(path string) bool {
	// Opening a pipe would wait for its writer.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, 512)
	n, _ := file.Read(head)
	return nodeShebang().MatchString(syntax.Decode(head[:n]))
}

// walk adds the files to lint under dir. It counts down the entries that it sees, and enters no folder once none are left.
func (s *Snapshot) walk(dir string, ignores ignoreFiles, found *[]string, entriesLeft *int) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		*found = append(*found, dir)
	}
	settings, err := s.Config(dir)
	if err != nil {
		return err
	}
	*entriesLeft -= len(entries)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".gitignore" }) {
		ignores = ignores.with(dir, ".gitignore")
	}
	for _, entry := range entries {
		name, isDir := entry.Name(), entry.IsDir()
		isWanted := isDir && name != dependencies && name != ".git" || entry.Type().IsRegular() && syntax.HoldsCode(name)
		path := filepath.Join(dir, name)
		switch {
		case !isWanted || ignores.match(path, isDir) || settings.Ignores(path, isDir):
		case !isDir:
			*found = append(*found, path)
		case *entriesLeft >= 0:
			if err := s.walk(path, ignores, found, entriesLeft); err != nil {
				return err
			}
		}
	}
	return nil
}

// ignoreFiles are the ignore files that apply in a folder, outermost first.
type ignoreFiles []ignoreFile

type ignoreFile struct {
	dir      string
	patterns *gitignore.Matcher
}

// inheritedIgnores reads the ignore files between the repository's root and dir.
// If they ignore dir itself, it was named on purpose, and they do not apply.
func inheritedIgnores(dir string) (ignores ignoreFiles) {
	repository := FindUp(dir, ".git")
	if repository == "" {
		return nil
	}
	root := filepath.Dir(repository)
	ignores = ignores.with(root, filepath.Join(".git", "info", "exclude"))
	for _, above := range slices.Backward(slices.Collect(resolve.Ancestors(dir))[1:]) {
		if len(above) >= len(root) {
			ignores = ignores.with(above, ".gitignore")
		}
	}
	if dir != root && ignores.match(dir, true) {
		return nil
	}
	return ignores
}

func (files ignoreFiles) with(dir, name string) ignoreFiles {
	raw, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return files
	}
	patterns := gitignore.New("")
	patterns.AddPatterns([]byte(syntax.Decode(raw)), "")
	return append(slices.Clip(files), ignoreFile{dir, patterns})
}

func (files ignoreFiles) match(path string, isDir bool) bool {
	for _, file := range slices.Backward(files) {
		inside := Relative(file.dir, path)
		if isDir {
			inside += "/"
		}
		if result := file.patterns.MatchDetail(inside); result.Matched {
			return result.Ignored
		}
	}
	return false
}

// IsInstalled says whether the file belongs to a package in node_modules.
func (f *File) IsInstalled() bool { return packageOf(f.Path) != "" }

// IsMinified says whether the file's name or shape shows that a minifier wrote it.
func (f *File) IsMinified() bool {
	name := filepath.Base(f.Path)
	return strings.Contains(name, ".min.") || strings.Contains(name, "-min.") || syntax.KindOf(name) == syntax.Plain && syntax.IsMinified(f.Text)
}
