package timing

import (
	"fmt"
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// handleUses lists the reads of the handle that a run's call gives: `const timer = setTimeout(…)`.
func (l labeller) handleUses(run flow.Run) []ir.Node {
	if run.Origin != run.Site || run.When < catalog.Timer || run.When > catalog.Idle || run.When == catalog.IO {
		return nil
	}
	if store := run.Site.User(); store.Var() != nil || store.Op() == ir.Set {
		return l.Reads(store)
	}
	return []ir.Node{run.Site}
}

// cancels lists the calls that may clear what a run waits for.
func (l labeller) cancels(run flow.Run) (calls []ir.Node) {
	for _, use := range l.handleUses(run) {
		if call := l.CallAt(use.User()); call != nil && call.Role() == catalog.Cancel {
			calls = append(calls, call.Node)
		}
	}
	return calls
}

// whyCleared says where a timer is cleared before the code that sets it gives up the thread. It is empty where it is not.
func (l labeller) whyCleared(run flow.Run) string {
	set := run.Site
	for _, cancel := range l.cancels(run) {
		api := l.CallAt(cancel).API
		fits := run.When == catalog.Timer && api.Has(catalog.CancelsTimer) || run.When == catalog.Immediate && api.Has(catalog.CancelsImmediate)
		if !fits || cancel.Fn != set.Fn || cancel.V < set.V || cancel.Block() != set.Block() {
			continue
		}
		between := slices.Collect(set.Fn.Nodes(ir.Range{Start: set.V + 1, End: cancel.V}))
		if !slices.ContainsFunc(between, func(n ir.Node) bool {
			call := l.CallAt(n)
			isReplaced := n != set.User() && n.Op() != ir.Load && n.Op() != ir.Get && flow.PlaceOf(n).Valid() && flow.PlaceOf(n) == flow.PlaceOf(set.User())
			return n.Op().Suspends() || isReplaced || call != nil && (call.Func != nil || l.CallEffects(call).Has(flow.CallsUnknown|flow.Blocks|flow.Emits))
		}) {
			return "it is cleared " + l.onLine(cancel) + ", before any " + momentName(run.When) + " can fire"
		}
	}
	return ""
}

// unlessStopped words what may keep a timer, an immediate or a frame from running at all.
func (l labeller) unlessStopped(run flow.Run) (text string) {
	if cancels := l.cancels(run); len(cancels) > 0 && run.API.Repeats {
		text = "; it goes on until it is cleared " + l.onLines(cancels)
	} else if len(cancels) > 0 {
		text = "; not at all if it is first cleared " + l.onLines(cancels)
	}
	if slices.ContainsFunc(l.handleUses(run), func(use ir.Node) bool { return flow.CalleeName(flow.MethodCallOn(use)) == catalog.Unref }) {
		text += "; it is unref'd, so only while something else keeps the process alive"
	}
	return text
}

// onFakeClock labels a run that a test's fake timers take over. They leave promises and I/O alone.
func (l labeller) onFakeClock(run flow.Run) *Label {
	isFaked := run.When.Queued() && run.When != catalog.IO && run.API != nil && !run.API.Promise && run.API.Role == catalog.Plain
	if !isFaked || !l.FakesTimers(l.file) {
		return nil
	}
	return &Label{
		Answer: "runs by the test's clock",
		Reason: fmt.Sprintf("this file fakes timers: while it does, this runs inside the call that moves the clock, and otherwise as a real %s",
			momentName(run.When)),
		Moments: []catalog.When{run.When, catalog.Now},
	}
}
