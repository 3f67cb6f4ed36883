package fixes

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// riskOfYielding is that of a new await at n, where code that works counts on what follows n running in the same turn.
func (p Fixer) riskOfYielding(n ir.Node) string {
	if !n.Fn.Async || n.Fn.Kind == ir.TopLevel {
		return NoRisk // the fix has a greater risk of its own
	}
	var putOff []ir.Node
	n.Walk(func(next ir.Node) bool {
		if next.Op().Suspends() {
			return false
		}
		putOff = append(putOff, next)
		return true
	})
	_, isFirst := flow.LastAwaits(n)
	switch {
	case isFirst && slices.ContainsFunc(putOff, needsDispatch):
		return "the event's dispatch has then ended when the code after it runs"
	case slices.ContainsFunc(putOff, func(next ir.Node) bool { return p.setsWhatWasTested(n, next) }):
		return "other code can then run between the test before it and the change after it"
	case isFirst && slices.ContainsFunc(putOff, p.changesState) && slices.ContainsFunc(p.Runs(n.Fn), goesOnAtOnce):
		return "a caller that does not await this function then goes on before its changes"
	}
	return NoRisk
}

// needsDispatch is true of `event.preventDefault`, which does nothing after an await.
func needsDispatch(n ir.Node) bool {
	return n.Op() == ir.Get && catalog.DispatchMembers[n.Name()] != ""
}

// setsWhatWasTested reports whether an await at n would let a second call past a guard:
// `if (busy) return; if (!isOpen()) return; busy = true`.
func (p Fixer) setsWhatWasTested(n, next ir.Node) bool {
	if !p.changesState(next) {
		return false
	}
	changed := flow.PlaceOf(next)
	if next.Op().IsCall() {
		changed = flow.PlaceOf(next.B()) // `seen.add(id)`, after `seen.has(id)`
	}
	// What is set from the promise, as in `if (!user) user = load().user`, is the fault's own.
	if !changed.Valid() || slices.Contains(flow.Ingredients(next), n) {
		return false
	}
	return slices.ContainsFunc(flow.Guards(n, nil), func(guard ir.Node) bool {
		return !flow.AwaitBetween(guard, n).Valid() && slices.ContainsFunc(flow.Parts(guard.A()), func(part ir.Node) bool {
			return (part.Op() == ir.Load || part.Op() == ir.Get) && flow.PlaceOf(part) == changed
		})
	})
}

// changesState reports whether n writes what other code can read, or adds a listener.
func (p Fixer) changesState(n ir.Node) bool {
	if call := p.CallAt(n); call != nil {
		return call.API != nil && (call.API.Mutates || call.API.When == catalog.Listener || call.API.When == catalog.Event)
	}
	return p.isFelt(n)
}

// goesOnAtOnce reports whether a caller has more to do before it waits, if it ever does: `start(); show()`,
// `const started = start(); show()` or `items.forEach(add); show()`.
func goesOnAtOnce(run flow.Run) bool {
	switch site := run.Site; {
	case !run.Direct && run.When != catalog.Now:
		return false
	case site.Has(ir.Unused):
		return !flow.IsLastAct(site)
	default:
		return run.Direct && (site.User().Op() == ir.Init || site.User().Op() == ir.Store || site.User().Op() == ir.Set)
	}
}
