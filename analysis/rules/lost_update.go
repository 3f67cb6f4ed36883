package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "lost-update", Severity: Warning, function: checkLostUpdate,
		Summary: "shared state is read, awaited over, then written, in code that visibly runs concurrently",
	})
}

// update is a write to a variable, a property or an entry of a Map.
type update struct {
	write, value ir.Node
	place        flow.Place // of the Map, for an entry
	root         ir.Node    // the Load or This that the place hangs from
	key          ir.Node    // where it is computed
}

func checkLostUpdate(p *pass, fn *ir.Func) {
	if !fn.Async || fn.Parent == nil {
		return
	}
	hasAwaited := false
	for n := range fn.All() {
		hasAwaited = hasAwaited || n.Op() == ir.Await
		if !hasAwaited {
			continue
		}
		if u, ok := p.updateAt(n); ok {
			p.checkUpdate(u)
		}
	}
}

func (p *pass) updateAt(n ir.Node) (update, bool) {
	switch {
	case n.Op() == ir.Store && n.Var().Owner != n.Fn:
		return update{write: n, value: n.A(), place: flow.PlaceOf(n), root: n}, true
	case n.Op() == ir.Set && flow.PlaceOf(n).Valid():
		return update{write: n, value: n.B(), place: flow.PlaceOf(n), root: flow.RootOf(n.A()), key: n.C()}, true
	case n.Op() == ir.Call && catalog.WritesEntry(p.CallAt(n).API):
		return update{write: n, value: n.Arg(1), place: flow.PlaceOf(n.B()), root: flow.RootOf(n.B()), key: n.Arg(0)}, true
	default:
		return update{}, false
	}
}

func (p *pass) checkUpdate(u update) {
	read := p.staleRead(u, u.value, false, maxDerivation)
	if !read.Valid() {
		return
	}
	await := flow.AwaitBetween(read, u.write)
	// A test after the await may notice that another call has been there.
	if slices.ContainsFunc(flow.Guards(u.write, nil), func(test ir.Node) bool { return test.V > await.V && p.ReadsSharedState(test) }) {
		return
	}
	overlap, ok := p.Overlaps(await, u.root)
	if !ok || overlap.Site.Valid() && mayDifferByCall(u.key) {
		return
	}
	finding := p.report(u.write.Span(), "%s is read before the `await` on line %d and written after it, so calls that overlap "+
		"undo each other's updates. Read it after the `await`.", quote(read), await.Line())
	finding.relate(read, "read here").relate(await, "another call can run here")
	if overlap.Site.Valid() {
		finding.relate(overlap.Site, "the calls overlap here")
	} else {
		finding.relateHandler(overlap.Handler)
	}
}

// mayDifferByCall reports whether calls that the program starts together may each have a key of their own.
func mayDifferByCall(key ir.Node) bool {
	return key.Valid() && !key.Op().IsLiteral() && (key.Op() != ir.Get || catalog.SuggestsUniqueKey(key.Name()))
}

const maxDerivation = 10

// staleRead finds a read of the updated place that n is computed from, and that an await parts from the write.
// A value that is only put back, and not computed with, is no update.
func (p *pass) staleRead(u update, n ir.Node, isComputed bool, depth int) ir.Node {
	if depth == 0 || !n.Valid() {
		return ir.Node{}
	}
	if p.readsPlace(u, n) {
		if isComputed && flow.AwaitBetween(n, u.write).Valid() {
			return n
		}
		return ir.Node{}
	}
	var sources []ir.Node
	switch v, call := n.Var(), p.CallAt(n); {
	case v != nil && v.Owner == n.Fn:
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
	case n.Op() == ir.Get, n.Op() == ir.Phi:
		sources = slices.Collect(n.Operands())
	case n.Op() == ir.Binary && n.Operator() <= ir.Power, n.Op() == ir.Unary, n.Op() == ir.Template, n.Op() == ir.Array, n.Op() == ir.Spread,
		call != nil && call.API != nil && call.API.Pure:
		sources, isComputed = slices.Collect(n.Operands()), true
	}
	for _, source := range sources {
		if read := p.staleRead(u, source, isComputed, depth-1); read.Valid() {
			return read
		}
	}
	return ir.Node{}
}

func (p *pass) readsPlace(u update, n ir.Node) bool {
	if u.write.Op() == ir.Call {
		return n.Op() == ir.Call && catalog.ReadsEntry(p.CallAt(n).API) && flow.PlaceOf(n.B()) == u.place &&
			n.Arg(0).Valid() && n.Arg(0).Source() == u.key.Source()
	}
	return flow.PlaceOf(n) == u.place && (!u.key.Valid() || n.C().Valid() && n.C().Source() == u.key.Source())
}
