package types

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/runswhen/runswhen/internal/catalog"
)

// Tables holds what has been worked out about some modules. Those of installed packages depend on none of the project's
// files, so Readers can share them from one edit to the next.
type Tables struct {
	modules sync.Map // moduleKey → symbol
	exports sync.Map // exportKey → symbol
	named   sync.Map // namedKey → *Type
}

// Keeper is a loader that keeps what is known of installed packages, for as long as none of them can have changed.
type Keeper interface {
	InstalledTypes() *Tables
}

func (r *Reader) tablesOf(module *Module) *Tables {
	if module.Code == nil && strings.Contains(filepath.ToSlash(module.Path), "/node_modules/") {
		return r.installed
	}
	return &r.own
}

type namedKey struct {
	kind         kind
	first        *declaration
	module       *scope
	declarations int
}

// named gives the one Type for a symbol without type arguments, so that what is remembered on it serves each mention.
func (q *question) named(kind kind, of symbol) *Type {
	key, homes := namedKey{kind: kind, declarations: len(of.declarations)}, slices.Clip(of.module)
	if len(of.module) > 0 {
		key.module = of.module[0]
	}
	for _, declared := range of.declarations {
		key.first, homes = of.declarations[0], append(homes, declared.scope)
	}
	tables := q.installed
	if slices.ContainsFunc(homes, func(home *scope) bool { return q.tablesOf(home.module) != q.installed }) {
		tables = &q.own
	}
	known, ok := tables.named.Load(key)
	if !ok {
		known, _ = tables.named.LoadOrStore(key, &Type{kind: kind, shape: &shape{symbol: of}})
	}
	return known.(*Type)
}

// derived is one remembered answer about a Type: a member, or the result of a call. Few are asked of most, so it is a list.
type derived struct {
	derivedKey
	answer *Type
	found  bool
	next   *derived
}

type derivedKey struct {
	name string
	// row is that of `this`, for a member. arguments is empty for a member, and words the arguments of a call.
	row       *catalog.API
	arguments string
}

func (q *question) remember(t *Type, key derivedKey, compute func(name string) (*Type, bool)) (*Type, bool) {
	if t.shape == nil && t.parts == nil { // a constant, such as scalarType, which has no members
		return compute(key.name)
	}
	for known := t.derived.Load(); known != nil; known = known.next {
		if known.derivedKey == key {
			return known.answer, known.found
		}
	}
	key.name = strings.Clone(key.name) // it is part of a text that an edit may replace
	answer, found := compute(key.name)
	// What was found before the budget ran out may be only a part of the answer. One lost in a race is found again.
	if !q.exhausted() {
		t.derived.Store(&derived{key, answer, found, t.derived.Load()})
	}
	return answer, found
}

func (a Arguments) key() string {
	key := append(make([]byte, 0, 8), '(')
	for _, kind := range a.Kinds {
		key = append(key, byte(kind))
	}
	if a.Spread {
		key = append(key, '.')
	}
	return string(key)
}
