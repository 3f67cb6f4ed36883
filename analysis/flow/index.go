package flow

import (
	"sync"
	"sync/atomic"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// fileIndex has what depends on no other file. It is kept with the file, so an edit elsewhere does not cost it again.
type fileIndex struct {
	writes   func() *writeIndex
	reads    func() map[string]*sameKey
	names    func() *nameIndex
	reaching sync.Map // varInFunc → the loads of each store
}

func indexOf(file *ir.File) *fileIndex {
	if file.Index.Load() == nil {
		file.Index.CompareAndSwap(nil, &fileIndex{
			writes: sync.OnceValue(func() *writeIndex { return indexWrites(file) }),
			reads:  sync.OnceValue(func() map[string]*sameKey { return indexReads(file) }),
			names:  sync.OnceValue(func() *nameIndex { return indexNames(file) }),
		})
	}
	return file.Index.Load().(*fileIndex)
}

// property is one place that is not a variable.
type property struct {
	place  Place
	writes []ir.Node
	id     int        // in writeIndex.all
	next   *property  // another with the same path
	first  [1]ir.Node // spares most properties an allocation for writes
}

func (p *property) last() ir.Node { return p.writes[len(p.writes)-1] }

func (p *property) assignments() (count int) {
	for _, write := range p.writes {
		if write.Op() == ir.Set {
			count++
		}
	}
	return count
}

// samePath has the properties of all holders that share a path. Most paths have one or two, so a list
// is faster than hashing a holder.
type samePath struct {
	list     *property
	count    int
	byHolder map[holder]*property // once there are more than maxListed
	assigned []ir.Node            // each Set whose key is this path, whatever its owner
}

const maxListed = 8

func (s *samePath) find(owner holder) *property {
	switch {
	case s == nil:
		return nil
	case s.byHolder != nil:
		return s.byHolder[owner]
	}
	found := s.list
	for found != nil && found.place.holder != owner {
		found = found.next
	}
	return found
}

func (s *samePath) insert(added *property) {
	added.next, s.list = s.list, added
	if s.count++; s.count == maxListed {
		s.byHolder = map[holder]*property{}
		for listed := s.list; listed != nil; listed = listed.next {
			s.byHolder[listed.place.holder] = listed
		}
	} else if s.byHolder != nil {
		s.byHolder[added.place.holder] = added
	}
}

// writeIndex has a file's writes to properties.
type writeIndex struct {
	paths   map[string]*samePath
	all     []*property
	spreads *samePath
	// prototypes has, for the Closure of a constructor function, the expression that it inherits from.
	prototypes map[ir.Node]ir.Node
}

func (index *writeIndex) at(place Place) *property { return index.paths[place.Path].find(place.holder) }

func (index *writeIndex) assigned(key string) []ir.Node {
	if same := index.paths[key]; same != nil {
		return same.assigned
	}
	return nil
}

func indexWrites(file *ir.File) *writeIndex {
	index := &writeIndex{paths: map[string]*samePath{}, prototypes: map[ir.Node]ir.Node{}}
	for _, fn := range file.Funcs {
		for v := range fn.Code {
			switch n := (ir.Node{Fn: fn, V: ir.Value(v)}); fn.Code[v].Op {
			case ir.Set:
				same := index.path(n.Name())
				same.assigned = append(same.assigned, n)
				index.add(n)
			case ir.Define:
				index.add(n)
			case ir.Call:
				if fn.Code[v].Has(ir.Unused) && len(n.List()) == 2 && RoleByName(n) == catalog.Inherit {
					index.inherit(n.Arg(0), n.Arg(1))
				}
			}
		}
	}
	index.spreads = index.paths[spreadKey]
	return index
}

func (index *writeIndex) path(path string) *samePath {
	same := index.paths[path]
	if same == nil {
		same = &samePath{}
		index.paths[path] = same
	}
	return same
}

func (index *writeIndex) add(write ir.Node) {
	place := PlaceOf(write)
	if !place.Valid() {
		return
	}
	if place.Path == prototypeName {
		parent := write.B()
		if parent.Op() == ir.Call && RoleByName(parent) == catalog.Inherit {
			parent = parent.Arg(0) // Object.create(Base.prototype)
		}
		index.inherit(write.A(), parent)
	}
	same := index.path(place.Path)
	entry := same.find(place.holder)
	if entry == nil {
		entry = &property{place: place, id: len(index.all)}
		entry.writes = entry.first[:0]
		same.insert(entry)
		index.all = append(index.all, entry)
	}
	entry.writes = append(entry.writes, write)
}

func (index *writeIndex) inherit(child, parent ir.Node) {
	if place := objectOf(child, maxAliases); place.Path == "" && place.node.Op() == ir.Closure && parent.Valid() {
		index.prototypes[place.node] = parent
	}
}

// sameKey has the reads of one key, whatever their owners.
type sameKey struct {
	gets    []ir.Node
	byPlace atomic.Pointer[map[Place][]ir.Node]
}

func indexReads(file *ir.File) map[string]*sameKey {
	keys := map[string]*sameKey{}
	for _, fn := range file.Funcs {
		for v := range fn.Code {
			if fn.Code[v].Op != ir.Get {
				continue
			}
			get := ir.Node{Fn: fn, V: ir.Value(v)}
			same := keys[get.Name()]
			if same == nil {
				same = &sameKey{}
				keys[get.Name()] = same
			}
			same.gets = append(same.gets, get)
		}
	}
	return keys
}

// groupOnce groups the reads of a key on first use, and keeps the groups in slot.
func groupOnce[K comparable](slot *atomic.Pointer[map[K][]ir.Node], gets []ir.Node, groupOf func(ir.Node) K) map[K][]ir.Node {
	if slot.Load() == nil {
		groups := map[K][]ir.Node{}
		for _, get := range gets {
			group := groupOf(get)
			groups[group] = append(groups[group], get)
		}
		slot.Store(&groups)
	}
	return *slot.Load()
}

// readsOf lists the reads of a place whose last key is key.
func (facts *fileFacts) readsOf(place Place, key string) []ir.Node {
	same := facts.reads()[key]
	if same == nil {
		return nil
	}
	return groupOnce(&same.byPlace, same.gets, PlaceOf)[place]
}

// references lists the reads of a key, in fn's file, that give fn.
func (q *query) references(fn *ir.Func, key string) []ir.Node {
	facts := q.facts(fn.File)
	same := facts.reads()[key]
	if same == nil || key == "" {
		return nil
	}
	slot, _ := facts.referrers.LoadOrStore(same, new(referrers))
	return groupOnce(slot.(*referrers), same.gets, func(get ir.Node) *ir.Func { return q.value(get).Func() })[fn]
}

type referrers = atomic.Pointer[map[*ir.Func][]ir.Node]
