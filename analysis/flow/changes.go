package flow

import (
	"iter"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// changes is what a stretch of code may change, with the functions that it enters.
type changes struct {
	round   *round
	stores  []ir.Node // each Store
	sets    []ir.Node // each Set and Delete
	mutated []ir.Node // the receiver of each method, such as push, that changes it
	unseen  []*Call   // calls whose effects are not known
	// hidden is set where more was entered than is followed.
	hidden bool
	// leaves is set where an entered function can throw or exit, or where it sleeps in a blocking call.
	leaves  bool
	entered []*ir.Func
}

// maxEntered bounds the functions that are read for one loop.
const maxEntered = 32

func (q *query) changesOf(r *round) *changes {
	c := &changes{round: r}
	q.addChanges(c, r.nodes())
	for i := 0; i < len(c.entered); i++ { //nolint:intrange // the list grows meanwhile
		q.addChanges(c, c.entered[i].All())
	}
	return c
}

func (q *query) addChanges(c *changes, nodes iter.Seq[ir.Node]) {
	for n := range nodes {
		switch n.Op() {
		case ir.Store:
			c.stores = append(c.stores, n)
		case ir.Set, ir.Delete:
			c.sets = append(c.sets, n)
		case ir.Throw:
			c.leaves = c.leaves || !n.Has(ir.Implicit)
		case ir.Opaque:
			c.hidden = true
		case ir.Get:
			c.enter(q.getter(n))
		case ir.Call, ir.New, ir.SuperCall:
			q.addCall(c, q.callAt(n))
		default:
		}
	}
}

func (c *changes) isIdle() bool { return len(c.stores)+len(c.sets)+len(c.mutated) == 0 }

func (c *changes) enter(fn *ir.Func) {
	switch {
	case fn == nil || slices.Contains(c.entered, fn):
	case c.round.reentered && c.round.runs(fn): // only the part that repeats counts
	case len(c.entered) == maxEntered:
		c.hidden = true
	default:
		c.entered = append(c.entered, fn)
	}
}

func (q *query) addCall(c *changes, call *Call) {
	for fn := range q.entered(call) {
		c.enter(fn)
	}
	effects, api := q.ownEffects(call), call.API
	c.leaves = c.leaves || effects.Has(ExitsProcess|Blocks)
	switch {
	case call.Receiver().Op() == ir.RegExp:
	case effects.Has(CallsUnknown), call.Func != nil && call.Func.Generator, mayBeOverridden(call):
		c.unseen = append(c.unseen, call)
	case api == nil, api.Pure, api.Promise, api.When.Queued(), api.Role == catalog.Cancel:
	case api.Mutates:
		c.mutated = append(c.mutated, call.Receiver())
	default:
		c.unseen = append(c.unseen, call)
	}
}

// getter is the function that a Get runs, where it is seen to run one.
func (q *query) getter(get ir.Node) *ir.Func {
	owner := q.value(get.A())
	for i := 0; i < maxAncestors && owner.Kind >= Class && owner.Kind <= Object && owner.Node.Valid(); i++ {
		if property := q.facts(owner.Node.Fn.File).writes().at(Place{holderOfValue(owner), get.Name()}); property != nil {
			for _, write := range property.writes {
				if write.Op() == ir.Define && write.Operator() == ir.DefineGetter {
					return write.B().Func()
				}
			}
		}
		owner = q.base(owner)
	}
	return nil
}

// RootOf is the Load or This that a chain of properties starts at, or whatever else it starts at.
func RootOf(n ir.Node) ir.Node {
	for n.Op() == ir.Get {
		n = n.A()
	}
	return n
}

// isOwnData reports whether n is an array, collection or object that the project made, and so has no hidden links.
func (q *query) isOwnData(n ir.Node) bool {
	switch value := q.value(n); value.Kind {
	case Object, Class:
		return true
	case Instance:
		return q.hostOf(value) == nil
	case Host:
		return value.API.IsInstance() && value.API.Host == "" &&
			!value.API.Is(catalog.Lookup(catalog.TargetInstance))
	default:
		return false
	}
}

// mayBeSame reports whether two expressions may give one object.
func (q *query) mayBeSame(a, b ir.Node) bool {
	if place := objectOf(a, maxAliases); place.Valid() && place == objectOf(b, maxAliases) {
		return true
	}
	// What a function makes for itself is not what it was given.
	first, second := q.value(a), q.value(b)
	if first.Node.Valid() && first.Node == second.Node {
		return true
	}
	madeFor := func(made Value, other ir.Node) bool {
		return made.Node.Valid() && made.Kind != Parameter && made.Kind != External &&
			(other.Fn == made.Node.Fn || q.value(other).Kind != Parameter && q.value(other).Kind != Unknown)
	}
	return !madeFor(first, b) && !madeFor(second, a)
}
