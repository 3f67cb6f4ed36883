package state

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// LostUpdate is a write that rests on a read from before an await, in calls that overlap.
type LostUpdate struct {
	Read, Await, Write ir.Node
	Overlap
	// IsCheck is set where the read decides whether to write, and not what.
	IsCheck bool
	// HasKey is set where the place is an entry of an object or a Map.
	HasKey bool
}

// LostUpdatesIn lists the writes of an async function that overlapping calls get wrong.
func (p State) LostUpdatesIn(fn *ir.Func) (found []LostUpdate) {
	if !fn.Async || fn.Parent == nil {
		return nil
	}
	hasAwaited := false
	for n := range fn.All() {
		if hasAwaited = hasAwaited || n.Op() == ir.Await; !hasAwaited {
			continue
		}
		if u, ok := p.updateAt(n); ok {
			if lost, ok := p.judgeUpdate(u); ok {
				found = append(found, lost)
			}
		}
	}
	return found
}

func (p State) judgeUpdate(u update) (lost LostUpdate, ok bool) {
	lost = LostUpdate{Write: u.write, HasKey: u.key.Valid()}
	if lost.Read = p.staleRead(u, u.value, false, map[ir.Node]bool{}); lost.Read.Valid() {
		lost.Await = p.gapAfter(lost.Read, u)
	} else {
		lost.Read, lost.Await = p.staleCheck(u)
		lost.IsCheck = true
	}
	switch {
	case !lost.Await.Valid():
		return lost, false
	case slices.ContainsFunc(flow.Guards(u.write, nil), func(test ir.Node) bool { return test.V > lost.Await.V && p.ReadsSharedState(test) }):
		// `if (version !== before) return` notices that another call has been there.
		return lost, false
	case !u.place.Valid() && naming.StartUp.Matches(u.write.Fn.Name):
		// `initConfig()` writes the same file whichever call comes last.
		return lost, false
	}
	lost.Overlap, ok = p.Overlaps(lost.Await, u.root)
	// The rounds of an interval that overlap are a fault of their own.
	return lost, ok && (!lost.Site.Valid() || !p.mayDifferByCall(u)) && (!lost.IsCheck || lost.Handler.Kind != handlers.RepeatingTimer)
}

// gapAfter is the await that parts a read from the write.
func (p State) gapAfter(read ir.Node, u update) ir.Node {
	await := flow.AwaitBetween(read, u.write)
	if read.Op() == ir.Call && p.CallAt(read).Func != nil && await.A() == read {
		// The getter may read after its own await, so the gap is the setter's.
		if setter := p.CallAt(u.write); setter == nil || setter.Func == nil || !flow.HasAwait(setter.Func.Code) && u.place.Valid() {
			return flow.AwaitBetween(await, u.write)
		}
	}
	return await
}

// mayDifferByCall reports whether calls that the program starts together may each update a place of their own:
// `seen[reader.id]`, or `cursor.seen` after `const cursor = cursors[reader.id]`.
func (p State) mayDifferByCall(u update) bool {
	differs := func(key ir.Node) bool {
		key = flow.Definition(key)
		return key.Valid() && !key.Op().IsLiteral() && (key.Op() != ir.Get || key.Has(ir.Pattern) || naming.UniqueKey.Matches(key.Name()))
	}
	owner := u.write.A()
	if u.write.Op() == ir.Call {
		owner = u.write.B()
	}
	for depth := 0; u.write.Op() != ir.Store && owner.Valid() && depth < maxDerivation; depth++ {
		if v := owner.Var(); v != nil && v.Owner == u.write.Fn {
			owner = flow.Definition(owner)
		}
		table, key := p.entryAt(owner)
		if differs(key) {
			return true
		}
		owner = table
	}
	return differs(u.key)
}

// update is a write to a variable, a property, an entry of a Map or a file.
type update struct {
	write, value ir.Node
	place        flow.Place // of the Map, for an entry; not valid for a file
	root         ir.Node    // the Load or This that the place hangs from, or a file's path
	key          ir.Node    // where it is computed
}

func (p State) updateAt(n ir.Node) (update, bool) {
	switch {
	case n.Op() == ir.Store && n.Var().Owner != n.Fn:
		return update{write: n, value: n.A(), place: flow.PlaceOf(n), root: n}, true
	case n.Op() == ir.Set && flow.PlaceOf(n).Valid():
		return update{write: n, value: n.B(), place: flow.PlaceOf(n), root: flow.RootOf(n.A()), key: n.C()}, true
	case n.Op() != ir.Call:
		return update{}, false
	}
	switch call := p.CallAt(n); {
	case call.API.Has(catalog.WritesEntry):
		return update{write: n, value: n.Arg(1), place: flow.PlaceOf(n.B()), root: flow.RootOf(n.B()), key: n.Arg(0)}, n.Arg(1).Valid()
	case call.API != nil && (call.API.Remembers || call.API.Has(catalog.Grows) || call.API.Mutates && isDeletion(n)): // `seen.add(id)`, which only a check can make stale
		return update{write: n, place: flow.PlaceOf(n.B()), root: flow.RootOf(n.B())}, flow.PlaceOf(n.B()).Valid()
	case call.API.Has(catalog.WritesContents):
		path := n.Arg(0)
		return update{write: n, value: n.Arg(1), root: path}, path.Op() == ir.String || path.Var() != nil && path.Var().TopLevel
	case call.Func != nil && call.Func.File == n.Fn.File && len(call.Func.Params) == 1 && call.Func.Params[0].Var != nil:
		return p.updateBySetter(call)
	default:
		return update{}, false
	}
}

// updateBySetter sees through a function that only puts its argument in a variable of the module, or in a file.
func (p State) updateBySetter(call *flow.Call) (update, bool) {
	for _, load := range call.Func.Params[0].Var.Loads {
		write := load.User()
		if write.Op() == ir.Call && p.CallAt(write).API.Has(catalog.Stringifies) {
			write = write.User()
		}
		if write.Op() == ir.Call && !p.CallAt(write).API.Has(catalog.WritesContents) {
			continue
		}
		if u, ok := p.updateAt(write); ok && !u.key.Valid() && (u.root.Op() == ir.String || u.root.Var() != nil && u.root.Var().TopLevel) {
			u.write, u.value = call.Node, call.Arg(0)
			return u, true
		}
	}
	return update{}, false
}

// maxDerivation bounds the instructions that are followed back from a written value.
const maxDerivation = 64

// staleRead finds a read of the updated place that n is computed from, and that an await parts from the write.
// A value that is only put back, and not computed with, is no update.
func (p State) staleRead(u update, n ir.Node, isComputed bool, seen map[ir.Node]bool) ir.Node {
	if !n.Valid() || seen[n] || len(seen) > maxDerivation {
		return ir.Node{}
	}
	seen[n] = true
	if p.readsPlace(u, n) {
		if isComputed && flow.AwaitBetween(n, u.write).Valid() {
			return n
		}
		return ir.Node{}
	}
	var sources []ir.Node
	switch v, call := n.Var(), p.CallAt(n); {
	case v != nil && v.Owner == n.Fn:
		// An object that was read from a file is changed in place.
		isComputed = isComputed || !u.place.Valid()
		for _, store := range v.Stores {
			if store.Fn == n.Fn && store.Reaches(n, func(on ir.Node) bool { return on.Op() == ir.Store && on.Var() == v && on != store }) {
				sources = append(sources, store.A())
			}
		}
	case n.Op() == ir.Object:
		for _, define := range n.Args() {
			sources = append(sources, define.B())
		}
		isComputed = true
	case n.Op() == ir.Get, n.Op() == ir.Phi, n.Op() == ir.Await:
		sources = slices.Collect(n.Operands())
	case n.Op() == ir.Binary && n.Operator() <= ir.Power, n.Op() == ir.Unary, n.Op() == ir.Template, n.Op() == ir.Array, n.Op() == ir.Spread,
		call != nil && call.API != nil && call.API.Pure:
		sources, isComputed = slices.Collect(n.Operands()), true
	}
	for _, source := range sources {
		if read := p.staleRead(u, source, isComputed, seen); read.Valid() {
			return read
		}
	}
	return ir.Node{}
}

func (p State) readsPlace(u update, n ir.Node) bool {
	switch call := p.CallAt(n); {
	case call == nil:
	case call.Func != nil:
		return n.Fn == u.write.Fn && call.Func != n.Fn && !u.key.Valid() && p.returnsPlace(u, call.Func)
	case !u.place.Valid():
		return call.API.Has(catalog.ReadsContents) && n.Arg(0).Valid() && n.Arg(0).Source() == u.root.Source()
	default:
		return call.API.Has(catalog.ReadsEntry) && flow.PlaceOf(n.B()) == u.place && u.key.Valid() &&
			n.Arg(0).Valid() && n.Arg(0).Source() == u.key.Source()
	}
	return u.place.Valid() && flow.PlaceOf(n) == u.place && (!u.key.Valid() || n.C().Valid() && n.C().Source() == u.key.Source())
}

// returnsPlace reports whether fn is a getter: what it returns is the updated place, perhaps parsed.
func (p State) returnsPlace(u update, fn *ir.Func) bool {
	for exit := range flow.Exits(fn) {
		for n, depth := exit.A(), 0; depth < maxDerivation && n.Valid(); depth++ {
			if p.readsPlace(u, n) {
				return true
			}
			switch v := n.Var(); {
			case n.Op() == ir.Await:
				n = n.A()
			case v != nil && v.Owner == fn && len(v.Stores) == 1:
				n = v.Stores[0].A()
			case n.Op() == ir.Call && p.CallAt(n).API.Has(catalog.Serializes):
				n = n.Arg(0)
			default:
				n = ir.Node{}
			}
		}
	}
	return false
}
