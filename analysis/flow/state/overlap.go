package state

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Overlap shows that a function can be called again while an earlier call of it still waits.
type Overlap struct {
	Handler handlers.Handler // where the host makes the calls
	Site    ir.Node          // otherwise, what makes them
}

// Overlaps looks for calls of n's function that overlap and share the object or variable at root: a Load, a This,
// or a String that names a file.
// It gives up on a way through a function that seems to keep a second call out.
func (p State) Overlaps(n, root ir.Node) (Overlap, bool) {
	budget := flow.MaxCallers
	return p.overlaps(n, root, &budget)
}

func (p State) overlaps(n, root ir.Node, budget *int) (Overlap, bool) {
	fn := n.Fn
	if v := root.Var(); v != nil && v.Owner == fn && len(v.Stores) == 1 && v.Kind != ir.Parameter {
		root = flow.RootOf(v.Stores[0].A())             // const account = accounts[id]
		if table, key := p.entryAt(root); key.Valid() { // or accounts.get(id)
			root = flow.RootOf(table)
		}
	}
	v := root.Var()
	isGiven := v != nil && v.Owner == fn && v.Kind == ir.Parameter || root.Op() == ir.This && root.Fn.ThisOwner() == fn
	outlivesCall := isGiven || v != nil && v.Owner != fn || root.Op() == ir.This || root.Op() == ir.String
	if *budget--; *budget < 0 || fn.Parent == nil || !outlivesCall || p.excludesOthers(n) {
		return Overlap{}, false
	}
	if handler := p.HandlerAnywhere(fn); handler.Kind != handlers.NoHandler && (!isGiven || v == nil) && p.mayOverlap(handler) {
		return Overlap{Handler: handler}, true
	}
	runs := p.RunsAnywhere(fn)
	for _, run := range runs {
		shared := root
		if isGiven {
			shared = p.givenAt(run, root)
		}
		switch {
		case !shared.Valid():
		case run.Direct && p.startsAnother(run, runs, root, shared, isGiven),
			run.When == catalog.Now && run.API != nil && run.API.Results != catalog.NotIterated && run.API.Results != catalog.Accumulated,
			run.When == catalog.Listener && run.Repeats && catalog.StreamedEvents[run.Event]:
			return Overlap{Site: run.Site}, true
		case run.Direct && run.Site.Fn != fn:
			if overlap, ok := p.overlaps(run.Site, shared, budget); ok {
				return overlap, true
			}
		}
	}
	return Overlap{}, false
}

// mayOverlap is false for a timer that its own callback sets, and for a listener that is removed when it runs.
func (p State) mayOverlap(handler handlers.Handler) bool {
	call := p.CallAt(handler.Site)
	if handler.Kind == handlers.RepeatingTimer {
		return call != nil && call.API != nil && call.API.Repeats
	}
	return handler.Kind == handlers.RequestHandler || call == nil || call.Arg(2).Op() != ir.Object
}

// givenAt is where the receiver or argument comes from that a direct call gives for root.
func (p State) givenAt(run flow.Run, root ir.Node) ir.Node {
	if !run.Direct {
		return ir.Node{}
	}
	call := p.CallAt(run.Site)
	if v := root.Var(); v != nil {
		return flow.RootOf(call.Arg(slices.IndexFunc(root.Var().Owner.Params, func(param ir.Param) bool { return param.Var == v })))
	}
	return flow.RootOf(call.Receiver())
}

// startsAnother reports whether a direct call is followed by another, on the same state, with no await in between.
func (p State) startsAnother(run flow.Run, runs []flow.Run, root, shared ir.Node, isGiven bool) bool {
	v := shared.Var()
	return slices.ContainsFunc(runs, func(next flow.Run) bool {
		if !next.Direct || isGiven && !isSameRoot(p.givenAt(next, root), shared) {
			return false
		}
		return run.Site.Reaches(next.Site, func(n ir.Node) bool {
			return n.Op().Suspends() || v != nil && n.Var() == v && n.Op() != ir.Load && isGiven
		})
	})
}

func isSameRoot(a, b ir.Node) bool {
	return a.Op() == ir.This && b.Op() == ir.This || a.Var() != nil && a.Var() == b.Var()
}

// excludesOthers reports whether, before n, its function raises a flag, takes a lock or waits for its turn.
func (p State) excludesOthers(n ir.Node) bool {
	isTested := p.IsGuarded(n)
	for before := range n.Fn.Nodes(ir.Range{End: n.V}) {
		var excludes bool
		switch before.Op() {
		case ir.Await:
			awaited := before.A()
			excludes = awaited.Op() == ir.Load || awaited.Op() == ir.Get || n.Fn.LoopOf(before.V) != nil && !n.Fn.LoopOf(before.V).Contains(n.V) ||
				namesLock(awaited)
		case ir.Set:
			excludes = isTested || before.B().Op() == ir.True
		case ir.Store:
			excludes = isTested && before.Var().Owner != n.Fn
		case ir.Call:
			call := p.CallAt(before)
			excludes = call.API != nil && (isTested && call.API.Mutates && before.Has(ir.Unused) || call.API.Role == catalog.Unlisten || call.API.Role == catalog.SetState)
		default:
		}
		if excludes {
			return true
		}
	}
	// `running ??= load()` keeps the promise, so that a second caller shares it.
	return isTested && n.Op().IsCall() && !n.Has(ir.Unused) && n.User().Op() != ir.Await
}

// namesLock reports whether a call, or the chain that it is made on, is named as taking a lock: `this.mutex.take()`.
func namesLock(n ir.Node) bool {
	for ; n.Valid(); n = n.A() {
		if naming.Lock.Matches(flow.NameOf(n)) {
			return true
		}
	}
	return false
}
