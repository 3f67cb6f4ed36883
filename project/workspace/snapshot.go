// Package workspace is the files that analysis reads: those on disk, and the open buffers that hide them.
// Nothing is read or parsed until it is asked for.
package workspace

import (
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/config"
)

// Snapshot is the workspace at one moment: it gives the same answer each time that it is asked.
// It is safe for concurrent use, and is the loader of imports for analysis.
type Snapshot struct {
	// Dir is the working directory, with symbolic links followed.
	Dir string

	buffers  map[string]*Buffer
	disk     *disk
	resolver *resolver
	// config, if set, is used for every file.
	config *config.Config

	files   memo[string, *File]
	imports memo[importKey, *ir.File]
	configs memo[string, configResult]
	pages   memo[string, []string]
}

// New gives a snapshot of the disk.
func New(dir string) *Snapshot {
	return &Snapshot{Dir: RealPath(dir), disk: new(disk), resolver: newResolver()}
}

// next gives a snapshot that looks at the disk afresh, but parses again only the files that have changed.
func (s *Snapshot) next() *Snapshot {
	return &Snapshot{Dir: s.Dir, buffers: s.buffers, disk: s.disk, resolver: s.resolver, config: s.config}
}

// WithBuffer gives a snapshot in which buffer hides the file at its path.
func (s *Snapshot) WithBuffer(buffer *Buffer) *Snapshot {
	next := s.next()
	next.buffers = map[string]*Buffer{}
	maps.Copy(next.buffers, s.buffers)
	next.buffers[buffer.Path] = buffer
	return next
}

// WithoutBuffer gives a snapshot in which the file at path is read from disk again.
func (s *Snapshot) WithoutBuffer(path string) *Snapshot {
	next := s.Released()
	next.buffers = maps.Clone(s.buffers)
	delete(next.buffers, path)
	return next
}

// Rescanned gives a snapshot that also notices files that have come or gone.
func (s *Snapshot) Rescanned() *Snapshot {
	next := s.next()
	next.resolver = newResolver()
	return next
}

// Released gives a snapshot that holds on to none of the files read so far.
func (s *Snapshot) Released() *Snapshot {
	next := s.Rescanned()
	next.disk = new(disk)
	return next
}

// BytesRead gives the size of the files from disk that the snapshot holds on to.
func (s *Snapshot) BytesRead() int64 { return s.disk.bytes.Load() }

// Overlays gives the text of each open buffer, by absolute path.
func (s *Snapshot) Overlays() map[string]string {
	texts := map[string]string{}
	for path, buffer := range s.buffers {
		texts[path] = buffer.Text
	}
	return texts
}

// File gives the file at an absolute path. For a buffer, that is its last version that parses.
// If the file cannot be read, its Code says why.
func (s *Snapshot) File(path string) *File {
	if buffer := s.buffers[path]; buffer != nil {
		file, _ := buffer.LastGood()
		return file
	}
	return s.files.get(path, func() *File { return s.disk.read(s.Dir, path) })
}

// Buffer gives the open buffer at an absolute path, or nil.
func (s *Snapshot) Buffer(path string) *Buffer { return s.buffers[path] }

type importKey struct {
	from, specifier string
}

// Import implements ir.Loader. In a page, specifier may also be a script's src.
func (s *Snapshot) Import(from *ir.File, specifier string) *ir.File {
	if catalog.Module(specifier) != nil {
		return nil
	}
	return s.imports.get(importKey{from.Path, specifier}, func() *ir.File {
		importer := Absolute(s.Dir, from.Path)
		path, ok := s.resolve(from, importer, specifier)
		if !ok || !syntax.HoldsCode(path) {
			return nil
		}
		if installed := packageOf(path); installed != "" && installed != packageOf(importer) {
			return nil
		}
		code, _ := s.File(path).Code()
		return code
	})
}

func (s *Snapshot) resolve(from *ir.File, importer, specifier string) (path string, ok bool) {
	if from.Kind == syntax.Page {
		// A page names scripts by URL. Its own folder is taken for the root of the site.
		address, err := url.Parse(specifier)
		if err != nil || address.Scheme != "" || address.Host != "" {
			return "", false
		}
		path = RealPath(filepath.Join(filepath.Dir(importer), address.Path))
		return path, exists(path)
	}
	kind := resolve.Require
	if hasModuleSyntax(from) {
		kind = resolve.Import
	}
	// The specifier may be a part of the importer's text, which must not be kept alive.
	specifier = strings.Clone(specifier)
	path = s.resolver.paths.get(resolveKey{filepath.Dir(importer), specifier, kind}, func() string {
		path, _ := s.resolver.esbuild().Resolve(importer, specifier, kind)
		return path
	})
	return path, path != ""
}

// resolver remembers which file each specifier names, until files come or go.
type resolver struct {
	esbuild func() *resolve.Resolver
	paths   memo[resolveKey, string]
}

type resolveKey struct {
	dir, specifier string
	kind           resolve.Kind
}

func newResolver() *resolver { return &resolver{esbuild: sync.OnceValue(resolve.New)} }

// disk remembers files from one snapshot to the next.
type disk struct {
	entries sync.Map // absolute path → diskEntry
	bytes   atomic.Int64
}

type diskEntry struct {
	file *File
	info fs.FileInfo
}

func (d *disk) read(dir, path string) *File {
	info, err := os.Stat(path)
	if err != nil {
		return readFile(dir, path, nil, err)
	}
	if known, ok := d.entries.Load(path); ok {
		if entry := known.(diskEntry); entry.info.ModTime().Equal(info.ModTime()) && entry.info.Size() == info.Size() {
			return entry.file
		}
	}
	file := readFile(dir, path, info, nil)
	d.bytes.Add(int64(len(file.Text)))
	d.entries.Store(path, diskEntry{file, info})
	return file
}

// memo computes each key's value once, and different keys in parallel.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mu.Lock()
	value := m.values[key]
	if value == nil {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
