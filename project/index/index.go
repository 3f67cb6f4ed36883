// Package index finds the files of a project that mention a name or import a file, without parsing any.
// It does no I/O, and all its lists are of numbers, so the collector has little to scan.
package index

import (
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/memo"
	"github.com/runswhen/runswhen/internal/parallel"
)

// File is one file of a project.
type File struct {
	Path string
	// Package is the folder of its package.
	Package string
	*Summary
}

// Index is immutable, and safe for concurrent use. A file is known by its place in Files.
type Index struct {
	// Files are sorted by path.
	Files []File
	ids   map[string]int32

	// postings has each word of each file, grouped by the word's highest bits: postings[starts[b]:starts[b+1]].
	postings []posting
	starts   []int32
	shift    int

	graph      func() *graph
	dependents memo.Map[int32, *big.Int]
}

type posting struct {
	word word
	file int32
}

// graph is the reverse of the import graph.
type graph struct {
	importers [][]int32
	// uses has each package with those that it imports.
	uses map[[2]string]bool
}

// New indexes files that are sorted by path. Imports gives the paths that a file imports; it is called once for each
// file, from several goroutines, and only once a search needs that.
func New(files []File, imports func(File) []string) *Index {
	index := &Index{Files: files, ids: make(map[string]int32, len(files))}
	total := 0
	for id, file := range files {
		index.ids[file.Path] = int32(id)
		total += len(file.words)
	}
	const perBucket = 16
	index.shift = 32 - bits.Len(uint(total/perBucket))
	// Counted two places on, so that filling the buckets leaves each start in its own place.
	starts := make([]int32, 1<<(32-index.shift)+2)
	for _, file := range files {
		for _, w := range file.words {
			starts[w>>index.shift+2]++
		}
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	index.postings, index.starts = make([]posting, total), starts
	for id, file := range files {
		for _, w := range file.words {
			next := &starts[w>>index.shift+1]
			index.postings[*next] = posting{w, int32(id)}
			*next++
		}
	}
	index.graph = sync.OnceValue(func() *graph { return index.reverse(imports) })
	return index
}

func (index *Index) reverse(imports func(File) []string) *graph {
	imported := make([][]string, len(index.Files))
	parallel.For(len(imported), func(id int) { imported[id] = imports(index.Files[id]) })
	g := &graph{importers: make([][]int32, len(imported)), uses: map[[2]string]bool{}}
	for id, paths := range imported {
		for _, path := range paths {
			target, ok := index.ids[path]
			if !ok {
				continue
			}
			g.importers[target] = append(g.importers[target], int32(id))
			if from, to := index.Files[id].Package, index.Files[target].Package; from != to {
				g.uses[[2]string{from, to}] = true
			}
		}
	}
	return g
}

// Prepare does now what the first search would otherwise do.
func (index *Index) Prepare() { index.graph() }

// Edited is a file whose text in an editor hides the one that was indexed, if any.
type Edited struct {
	File
	Imports []string
}

// Search lists, in order, the paths of the files other than from that may match a query.
func (index *Index) Search(from File, query ir.Query, edited []Edited) (paths []string) {
	// The reach is worked out last, since most words are in no other file.
	isInReach := sync.OnceValue(func() func(Edited) bool { return index.reach(from, query.Reach, edited) })
	for _, id := range index.candidates(from, query) {
		file := index.Files[id]
		isHidden := slices.ContainsFunc(edited, func(other Edited) bool { return other.Path == file.Path })
		if file.Path != from.Path && !isHidden && isInReach()(Edited{File: file}) {
			paths = append(paths, file.Path)
		}
	}
	for _, file := range edited {
		if file.Matches(query) && isInReach()(file) {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// candidates lists the indexed files that have the words of a query.
func (index *Index) candidates(from File, query ir.Query) (ids []int32) {
	words := wordsOf(query)
	if len(words) == 0 && query.Reach == ir.Importers {
		return index.importersOf(from.Path)
	}
	if len(words) == 0 {
		for id := range index.Files {
			ids = append(ids, int32(id))
		}
	}
	for i, asked := range words {
		var having []int32
		bucket := asked.word >> index.shift
		for _, found := range index.postings[index.starts[bucket]:index.starts[bucket+1]] {
			if found.word.matches(asked.word) {
				having = append(having, found.file)
			}
		}
		if i > 0 {
			having = slices.DeleteFunc(ids, func(id int32) bool { return contains(having, id) == asked.absent })
		}
		ids = having
	}
	return ids
}

func contains(sorted []int32, id int32) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

func (index *Index) importersOf(path string) []int32 {
	if id, ok := index.ids[path]; ok {
		return index.graph().importers[id]
	}
	return nil
}

// reach gives the test of whether a file is within reach of from.
func (index *Index) reach(from File, reach ir.Reach, edited []Edited) func(Edited) bool {
	switch reach {
	case ir.Importers:
		importers := index.importersOf(from.Path)
		return func(file Edited) bool {
			id, ok := index.ids[file.Path]
			return ok && contains(importers, id) || slices.Contains(file.Imports, from.Path)
		}
	case ir.Dependents:
		depends := index.dependsOn(from.Path, edited)
		return func(file Edited) bool { return depends(file.Path) }
	case ir.OwnPackage:
		return func(file Edited) bool {
			return file.Package == from.Package || index.graph().uses[[2]string{from.Package, file.Package}]
		}
	default:
		return func(Edited) bool { return true }
	}
}

// dependsOn gives the test of whether a file leads to path through imports, those in edited texts included.
func (index *Index) dependsOn(path string, edited []Edited) func(string) bool {
	var indexed big.Int // a set of files
	added := map[string]bool{}
	add := func(path string) {
		added[path] = true
		if id, ok := index.ids[path]; ok {
			indexed.Or(&indexed, index.dependents.Get(id, func() *big.Int { return index.closure(id) }))
		}
	}
	depends := func(path string) bool {
		id, ok := index.ids[path]
		return ok && indexed.Bit(int(id)) == 1 || added[path]
	}
	add(path)
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for _, file := range edited {
			if !depends(file.Path) && slices.ContainsFunc(file.Imports, depends) {
				add(file.Path)
				hasGrown = true
			}
		}
	}
	return depends
}

func (index *Index) closure(id int32) *big.Int {
	set, importers := new(big.Int), index.graph().importers
	for pending := []int32{id}; len(pending) > 0; pending = pending[1:] {
		for _, importer := range importers[pending[0]] {
			if set.Bit(int(importer)) == 0 {
				set.SetBit(set, int(importer), 1)
				pending = append(pending, importer)
			}
		}
	}
	return set
}
