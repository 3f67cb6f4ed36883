package flow

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
)

// DoneOnce reports whether a call is skipped once it has been made, because the code that leads to it tests state
// that it then sets: `if (!config) config = read()`, `if (!cache.has(key)) …`, `if (!this.loaded) this.load()`.
func (p *Program) DoneOnce(call *Call) bool {
	fn := call.Node.Fn
	var tested []Place
	for _, branch := range Deciders(call.Node) {
		for _, part := range Ingredients(branch.A()) {
			for _, place := range []Place{PlaceOf(part), objectOf(part, maxAliases)} {
				if place.Valid() && p.outlives(place, fn) {
					tested = append(tested, place)
				}
			}
		}
	}
	if len(tested) == 0 {
		return false
	}
	// The state may be set beside the call, or inside it.
	sources := []ir.Node{call.Node}
	bodies := []*ir.Func{fn}
	if call.Func != nil && call.Func != fn {
		bodies = append(bodies, call.Func)
		for _, inner := range p.Calls(call.Func) {
			if p.CallEffects(&inner).Has(Blocks) {
				sources = append(sources, inner.Node)
			}
		}
	}
	for _, body := range bodies {
		for n := range body.All() {
			place, stored := p.storeAt(n)
			if !place.Valid() || !slices.ContainsFunc(tested, func(test Place) bool { return test == place || isEntryOf(test, place) }) {
				continue
			}
			isSource := func(part ir.Node) bool { return slices.Contains(sources, part) }
			if slices.ContainsFunc(Ingredients(stored), isSource) || p.isLatch(n) {
				return true
			}
		}
	}
	return false
}

// outlives reports whether a place is still there for the next call of fn.
func (p *Program) outlives(place Place, fn *ir.Func) bool {
	switch v := place.variable; {
	case v == nil:
		return place.node.Fn != fn
	case v.Owner != fn:
		return true
	case v.Kind != ir.Parameter || place.Path == "":
		return false
	default:
		// A request is new each time, though `req.app.locals` is not.
		return strings.Contains(place.Path, ".") || p.HandlerOf(fn).Kind == NoHandler
	}
}

func isEntryOf(owner, entry Place) bool {
	return owner.holder == entry.holder && strings.TrimPrefix(entry.Path, owner.Path+".") == "[]"
}

// storeAt gives the place that n sets and the value that it sets it to. `cache.set(key, value)` sets cache.
func (p *Program) storeAt(n ir.Node) (Place, ir.Node) {
	switch n.Op() {
	case ir.Store:
		return PlaceOf(n), n.A()
	case ir.Set:
		return PlaceOf(n), n.B()
	case ir.Call:
		call := p.CallAt(n)
		if last := call.Arg(call.ArgCount() - 1); last.Valid() && call.Func == nil && (call.API == nil || call.API.Mutates) {
			return PlaceOf(call.Receiver()), last
		}
	}
	return Place{}, ir.Node{}
}

// isLatch reports whether a write is never undone: it marks a key as seen, or every other write only sets the start value.
func (p *Program) isLatch(write ir.Node) bool {
	if call := p.CallAt(write); call != nil {
		return call.API != nil && call.API.Remembers
	}
	if write.Has(ir.Update) {
		return false
	}
	for _, other := range p.Writes(write) {
		isStart := other.Op() == ir.Init || other.Op() == ir.Define || other.Fn.Kind == ir.Constructor
		if other != write && !isStart {
			return false
		}
	}
	return true
}
