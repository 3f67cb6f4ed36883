package resolve

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"github.com/runswhen/runswhen/internal/syntax"
)

// entry is what lies at a path. Whether letter case matters is left to the file system, as Node leaves it.
type entry struct {
	path          string // with symbolic links followed
	isFile, isDir bool
}

func (r *Resolver) entry(path string) entry {
	return r.entries.Get(path, func() entry {
		dir := filepath.Dir(path)
		if dir == path {
			return entry{path: path, isDir: true}
		}
		parent := r.entry(dir)
		if !parent.isDir {
			return entry{}
		}
		if parent.path != dir {
			return r.entry(filepath.Join(parent.path, filepath.Base(path)))
		}
		info, err := os.Lstat(path)
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if path, err = filepath.EvalSymlinks(path); err == nil {
				info, err = os.Stat(path)
			}
		}
		if err != nil {
			return entry{}
		}
		return entry{path, info.Mode().IsRegular(), info.IsDir()}
	})
}

// Ancestors yields dir and each folder above it.
func Ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := dir; yield(dir) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
		}
	}
}

// readJSON reads a file that may have comments. It is nil where the file is missing or broken.
func (r *Resolver) readJSON(path string) *hujson.Object {
	if !r.entry(path).isFile {
		return nil
	}
	raw, _ := os.ReadFile(path)
	// The parser wants a last comment to end with its line.
	parsed, err := hujson.Parse([]byte(syntax.Decode(raw) + "\n"))
	if err != nil {
		return nil
	}
	parsed.Standardize()
	object, _ := parsed.Value.(*hujson.Object)
	return object
}

// memberOf gives a member of a JSON object. It is nil where value is no object, or the member is absent.
func memberOf(value hujson.ValueTrimmed, name string) (found hujson.ValueTrimmed) {
	if object, _ := value.(*hujson.Object); object != nil {
		for _, member := range object.Members {
			if key, _ := member.Name.Value.(hujson.Literal); len(key) == len(name)+2 && string(key[1:len(key)-1]) == name {
				found = member.Value.Value
			}
		}
	}
	return found
}

// textOf gives a JSON string, and "" for any other value.
func textOf(value hujson.ValueTrimmed) string {
	if literal, ok := value.(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

func elementsOf(value hujson.ValueTrimmed) (elements []hujson.ValueTrimmed) {
	if array, ok := value.(*hujson.Array); ok {
		for _, element := range array.Elements {
			elements = append(elements, element.Value)
		}
	}
	return elements
}

// textsOf gives the strings of a JSON array, or the one string that stands in its place.
func textsOf(value hujson.ValueTrimmed) (texts []string) {
	if text := textOf(value); text != "" {
		return []string{text}
	}
	for _, element := range elementsOf(value) {
		texts = append(texts, textOf(element))
	}
	return texts
}

// manifest is a package.json. Its methods accept nil, for a folder that has none.
type manifest struct {
	dir    string // with symbolic links followed
	fields *hujson.Object
}

func (r *Resolver) manifest(dir string) *manifest {
	return r.manifests.Get(dir, func() *manifest {
		path := filepath.Join(dir, "package.json")
		if !r.entry(path).isFile {
			return nil
		}
		return &manifest{r.entry(dir).path, r.readJSON(path)}
	})
}

// scopeOf gives the package.json that governs the files in a folder.
func (r *Resolver) scopeOf(from string) *manifest {
	for dir := range Ancestors(from) {
		if filepath.Base(dir) == dependencies {
			break
		}
		if found := r.manifest(dir); found != nil {
			return found
		}
	}
	return nil
}

// PackageOf gives the folder of the package.json that governs the files in a folder, or "".
func (r *Resolver) PackageOf(dir string) string {
	if found := r.scopeOf(dir); found != nil {
		return found.dir
	}
	return ""
}

func (m *manifest) field(name string) hujson.ValueTrimmed {
	if m == nil {
		return nil
	}
	return memberOf(m.fields, name)
}

func (m *manifest) text(name string) string { return textOf(m.field(name)) }

func (m *manifest) has(name string) bool {
	value := m.field(name)
	return value != nil && value.Kind() != 'n'
}
