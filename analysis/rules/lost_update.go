package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "lost-update", Severity: Warning, function: checkLostUpdate,
		Supersedes: []string{"overlapping-runs"},
		Summary:    "shared state is read, awaited over, then written, in code that visibly runs concurrently",
	})
}

// update is a write to a variable, a property, an entry of a Map or a file.
type update struct {
	write, value ir.Node
	place        flow.Place // of the Map, for an entry; not valid for a file
	root         ir.Node    // the Load or This that the place hangs from, or a file's path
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
	case n.Op() != ir.Call:
		return update{}, false
	}
	switch call := p.CallAt(n); {
	case call.API.Has(catalog.WritesEntry):
		return update{write: n, value: n.Arg(1), place: flow.PlaceOf(n.B()), root: flow.RootOf(n.B()), key: n.Arg(0)}, n.Arg(1).Valid()
	case call.API.Has(catalog.WritesContents):
		path := n.Arg(0)
		return update{write: n, value: n.Arg(1), root: path}, path.Op() == ir.String || path.Var() != nil && path.Var().TopLevel
	case call.Func != nil && call.Func.File == p.file && len(call.Func.Params) == 1 && call.Func.Params[0].Var != nil:
		return p.updateBySetter(call)
	default:
		return update{}, false
	}
}

// updateBySetter sees through a function that only puts its argument in a variable of the module, or in a file.
func (p *pass) updateBySetter(call *flow.Call) (update, bool) {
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

func (p *pass) checkUpdate(u update) {
	read := p.staleRead(u, u.value, false, map[ir.Node]bool{})
	if !read.Valid() {
		return
	}
	await := flow.AwaitBetween(read, u.write)
	if read.Op() == ir.Call && p.CallAt(read).Func != nil && await.A() == read {
		// The getter may read after its own await, so the gap is the setter's.
		if setter := p.CallAt(u.write); setter == nil || setter.Func == nil || !flow.HasAwait(setter.Func.Code) && u.place.Valid() {
			await = flow.AwaitBetween(await, u.write)
		}
	}
	if !await.Valid() {
		return
	}
	// A test after the await may notice that another call has been there.
	if slices.ContainsFunc(flow.Guards(u.write, nil), func(test ir.Node) bool { return test.V > await.V && p.ReadsSharedState(test) }) {
		return
	}
	overlap, ok := p.Overlaps(await, u.root)
	if !ok || overlap.Site.Valid() && mayDifferByCall(u.key) {
		return
	}
	name, advice := quote(read), "Read it after the `await`."
	switch {
	case read.Has(ir.Pattern):
		name = "`" + read.A().Source() + "." + read.Name() + "`"
	case read.Op() == ir.Call && !u.key.Valid():
		name, advice = "What "+name+" gives", "Let the calls take turns, with a queue or a lock."
	}
	finding := p.report(u.write.Span(), "%s is read before the `await` on line %d and written after it, so calls that overlap "+
		"undo each other's updates. %s", name, await.Line(), advice)
	finding.restsOn(u.write).relate(read, "read here").relate(await, "another call can run here")
	if overlap.Site.Valid() {
		finding.relate(overlap.Site, "the calls overlap here")
	} else {
		finding.relateHandler(overlap.Handler)
	}
}

// mayDifferByCall reports whether calls that the program starts together may each have a key of their own.
func mayDifferByCall(key ir.Node) bool {
	return key.Valid() && !key.Op().IsLiteral() && (key.Op() != ir.Get || naming.UniqueKey.Matches(key.Name()))
}

// maxDerivation bounds the instructions that are followed back from a written value.
const maxDerivation = 64

// staleRead finds a read of the updated place that n is computed from, and that an await parts from the write.
// A value that is only put back, and not computed with, is no update.
func (p *pass) staleRead(u update, n ir.Node, isComputed bool, seen map[ir.Node]bool) ir.Node {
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

func (p *pass) readsPlace(u update, n ir.Node) bool {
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
func (p *pass) returnsPlace(u update, fn *ir.Func) bool {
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
