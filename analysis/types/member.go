package types

import (
	"slices"

	"github.com/runswhen/runswhen/internal/catalog"
)

// Member is the type of a property.
func (t *Type) Member(name string) *Type {
	return t.derive(func(q *question) *Type {
		member, _ := q.member(t, name, t)
		return member
	})
}

// Element is the type of an item of an array, or of any entry of a record.
func (t *Type) Element() *Type { return t.Member(indexKey) }

// Declares reports whether a type is seen to have a member.
func (r *Reader) Declares(t *Type, name string) bool { return r.ask().has(t, name) }

func (q *question) has(t *Type, name string) bool {
	_, found := q.declaredMember(t, name, t)
	return found
}

// member is declaredMember, or else what an index signature gives for any name.
func (q *question) member(t *Type, name string, this *Type) (member *Type, found bool) {
	if member, found = q.declaredMember(t, name, this); found {
		return member, true
	}
	// Only a record: an array's index says nothing of its methods, nor a class's of what it inherits.
	if t = q.open(t); t != nil && (t.kind == object || t.kind == instance && t.name == "Record") {
		return q.declaredMember(t, indexKey, this)
	}
	return nil, false
}

// declaredMember also reports whether the member is there, even where its type is unknown.
func (q *question) declaredMember(t *Type, name string, this *Type) (member *Type, found bool) {
	defer q.leave()
	if !q.enter() {
		return nil, false
	}
	if t = q.force(t); t == nil {
		return nil, false
	}
	// `this` is nearly always the type itself, with or without its row, and then the answer depends on nothing else.
	self, row := q.force(this), (*catalog.API)(nil)
	if self != nil && self != t && self.kind == listed {
		self, row = q.force(self.parts[0]), self.row
	}
	if self != t {
		return q.findMember(t, name, this)
	}
	return q.remember(t, derivedKey{name: name, row: row}, func(name string) (*Type, bool) { return q.findMember(t, name, withRow(row, t)) })
}

func (q *question) findMember(t *Type, name string, this *Type) (member *Type, found bool) {
	switch t.kind {
	case listed:
		if row := t.row.Member(name); row != nil {
			return withRow(row, later(func(q *question) *Type {
				member, _ := q.member(t.parts[0], name, this)
				return member
			})), true
		}
		return q.declaredMember(t.parts[0], name, this)
	case union:
		return q.unionMember(t, name)
	case intersection:
		return q.mergedMember(len(t.parts), func(i int) (*Type, bool) { return q.declaredMember(t.parts[i], name, this) })
	case without:
		omitted, _ := q.options(t.parts[1])
		if len(omitted) == 0 || slices.ContainsFunc(omitted, func(key *Type) bool { return q.mayName(key, name) }) {
			return nil, false
		}
		return q.declaredMember(t.parts[0], name, this)
	case object:
		return t.context.memberOf(t.body, memberKey{name: name})
	case function, constructor:
		return t, name == callKey && t.kind == function || name == constructKey && t.kind == constructor
	case instance:
		return q.instanceMember(t, name, this)
	case declared:
		return q.valueMember(t, name)
	default:
		return nil, false
	}
}

// mayName is false where a type of keys certainly lacks a name.
func (q *question) mayName(key *Type, name string) bool {
	if key.kind == keys {
		return q.open(key.parts[0]) == nil || q.has(key.parts[0], name)
	}
	return key.kind != literal || key.name == name
}

// unionMember leaves out the options that lack the member, since code that compiles has ruled them out.
func (q *question) unionMember(t *Type, name string) (*Type, bool) {
	var members []*Type
	for _, option := range t.parts {
		if member, found := q.declaredMember(option, name, option); found {
			members = append(members, member)
		} else if option.kind != nullish && option.kind != void && option.kind != object {
			members = append(members, nil) // it may inherit one that is not seen
		}
	}
	if !slices.ContainsFunc(members, func(member *Type) bool { return member != nil }) {
		return nil, false
	}
	return later(func(q *question) *Type { return q.unite(members) }), true
}

// mergedMember joins what several parts of one type say of a member, as their overloads add up.
func (q *question) mergedMember(count int, memberOf func(int) (*Type, bool)) (*Type, bool) {
	var members []*Type
	for i := range count {
		if member, found := memberOf(i); found {
			members = append(members, member)
		}
	}
	switch len(members) {
	case 0:
		return nil, false
	case 1:
		return members[0], true
	}
	return &Type{kind: intersection, parts: members}, true
}

func (c *context) memberOf(body *body, key memberKey) (*Type, bool) {
	found := body.member(key)
	switch {
	case found == nil:
		return nil, false
	case found.overloads != nil:
		return &Type{kind: function, shape: &shape{overloads: found.overloads, context: c}}, true
	case found.optional:
		return Either(c.typeOf(found.written), nullishType), true
	}
	return c.typeOf(found.written), true
}

func (q *question) instanceMember(t *Type, name string, this *Type) (*Type, bool) {
	declarations := t.symbol.declarations
	member, found := q.mergedMember(len(declarations), func(i int) (*Type, bool) {
		body, key := declarations[i].read().body, memberKey{name: name}
		if body.member(key) == nil {
			return nil, false
		}
		return declarations[i].context(t.parts, this).memberOf(body, key)
	})
	// A member hides those of the bases, but the signatures of a callable interface add up.
	if found && name != callKey {
		return member, true
	}
	var inherited []*Type
	for _, declaration := range declarations {
		if bases := declaration.read().bases; len(bases) > 0 {
			inherited = append(inherited, declaration.context(t.parts, this).basesOf(declaration)...)
		}
	}
	return q.mergedMember(1+len(inherited), func(i int) (*Type, bool) {
		if i == 0 {
			return member, found
		}
		return q.declaredMember(inherited[i-1], name, this)
	})
}

func (c *context) basesOf(d *declaration) []*Type {
	bases := c.typesOf(d.read().bases)
	if d.kind != classKind || len(bases) == 0 || bases[0] == nil {
		return bases
	}
	// A class may extend a variable: `declare const Base: new () => Client`.
	return []*Type{later(func(q *question) *Type {
		if base := q.force(bases[0]); base != nil {
			return base
		}
		return q.call(q.valueAt(d.read().bases[0], c), constructKey, anyArguments)
	})}
}

// valueMember finds an export of a module or a namespace, a static member of a class, or a function's signatures.
func (q *question) valueMember(t *Type, name string) (*Type, bool) {
	if export := q.exported(t.symbol, name, asValue); export.exists() {
		return q.valueOf(export), true
	}
	var overloads []*signature
	var last *declaration
	for _, declaration := range t.symbol.declarations {
		switch {
		case declaration.kind == functionKind && name == callKey:
			overloads, last = append(overloads, declaration.read().signature), declaration
		case declaration.kind == classKind:
			c := declaration.context(nil, t)
			if member, found := c.memberOf(declaration.read().body, memberKey{name, true}); found {
				return member, true
			}
			if bases := declaration.read().bases; len(bases) > 0 && bases[0] != nil {
				return q.declaredMember(q.valueAt(bases[0], c), name, t)
			}
		}
	}
	if last == nil {
		return nil, false
	}
	return &Type{kind: function, shape: &shape{overloads: overloads, context: last.context(nil, nil)}}, true
}

const thenName = "then"

func (q *question) thenable(t *Type) catalog.Thenable {
	if t.kind == listed {
		if t.row.Thenable != catalog.NoThenable || t.row.Member(thenName) == nil {
			return t.row.Thenable
		}
	}
	opened := q.open(t)
	switch {
	case opened == nil || opened.kind == function || opened.kind == declared || !q.has(opened, thenName):
		return catalog.NoThenable
	case opened.name == promiseName:
		return catalog.NativePromise
	case opened.kind == instance && catalog.IsLazyType(opened.symbol.declarations[0].name),
		slices.ContainsFunc(catalog.QueryMethods, func(name string) bool { return q.has(opened, name) }):
		return catalog.LazyQuery
	}
	return catalog.LibraryPromise
}

// Awaited is the type that awaiting t gives.
func (t *Type) Awaited() *Type { return t.derive(func(q *question) *Type { return q.awaited(t) }) }

func (q *question) awaited(t *Type) *Type {
	defer q.leave()
	if !q.enter() {
		return nil
	}
	awaited := q.each(t, func(option *Type) *Type {
		if q.thenable(option) == catalog.NoThenable {
			return option
		}
		then, _ := q.member(option, thenName, option)
		return q.awaited(q.callbackParameter(then, Arguments{Kinds: []ArgumentKind{Callback}}, 0, 0))
	})
	if _, nullable := q.options(t); nullable {
		return Either(awaited, nullishType)
	}
	return awaited
}
