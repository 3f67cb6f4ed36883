package timing

import (
	"cmp"
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// maxNesting is how many callbacks deep a reason never to run is looked for.
const maxNesting = 4

// whyNever says why a run cannot happen. It is empty where it can.
func (l labeller) whyNever(run flow.Run, nesting int) string {
	if run.API == nil || !run.When.Queued() || nesting > maxNesting {
		return ""
	}
	if reason := cmp.Or(l.whyNoReaction(run), l.whyCleared(run)); reason != "" {
		return reason
	}
	outer := l.Since(nil, run.Site)
	if len(outer) == 0 {
		return ""
	}
	if run.When != catalog.Microtask && all(outer, l.isAtExit) {
		return "it is set up in an 'exit' listener, after which no tick runs and the event loop does not turn again"
	}
	if all(outer, func(run flow.Run) bool { return l.whyNever(run, nesting+1) != "" }) {
		return "the callback that sets it up never runs"
	}
	return ""
}

// inExitListener labels a microtask that only an 'exit' listener queues, or gives nil.
func (l labeller) inExitListener(run flow.Run) *Label {
	if run.When != catalog.Microtask {
		return nil
	}
	if outer := l.Since(nil, run.Site); len(outer) == 0 || !all(outer, l.isAtExit) {
		return nil
	}
	return &Label{
		Answer:  "may never run",
		Reason:  "it is set up in an 'exit' listener, after which only microtasks run, and not even those if process.exit ended the program",
		Moments: []catalog.When{catalog.Microtask},
	}
}

func all(runs []flow.Run, holds func(flow.Run) bool) bool {
	return !slices.ContainsFunc(runs, func(run flow.Run) bool { return !holds(run) })
}

func (l labeller) isAtExit(run flow.Run) bool {
	if run.When != catalog.Listener || !run.Origin.Op().IsCall() {
		return false
	}
	receiver := l.ValueOf(l.CallAt(run.Origin).Receiver())
	return receiver.API == catalog.Global("process") && run.Event == catalog.ExitEvent
}

// whyNoReaction says why a callback of then or catch is for the outcome that its promise does not have.
func (l labeller) whyNoReaction(run flow.Run) string {
	if run.API.Role != catalog.Then && run.API.Role != catalog.Catch || l.takesBothOutcomes(run) {
		return ""
	}
	switch promise := l.CallAt(run.Origin).Receiver(); {
	case isOnRejection(run) && l.isFulfilled(promise):
		return "the promise is already fulfilled, so no rejection handler runs"
	case !isOnRejection(run) && isRejected(l.SettlementOf(promise)):
		return "the promise is already rejected, so only a rejection handler runs"
	}
	return ""
}

func isOnRejection(run flow.Run) bool {
	return run.API.Role == catalog.Catch || run.API.Role == catalog.Then && run.Argument == 1
}

// takesBothOutcomes recognises `then(done, done)`.
func (l labeller) takesBothOutcomes(run flow.Run) bool {
	call := l.CallAt(run.Origin)
	if run.API.Role != catalog.Then || call.ArgCount() < 2 {
		return false
	}
	name := l.nameFor(call.Arg(0), "")
	return name != "" && name == l.nameFor(call.Arg(1), "")
}

func isRejected(settlement flow.Settlement) bool {
	return settlement.Exact && settlement.API.Role == catalog.Reject
}

// isFulfilled is true of Promise.resolve with a plain value. Any other settled promise may have met a throw.
func (l labeller) isFulfilled(promise ir.Node) bool {
	value := l.ValueOf(promise)
	if value.Kind != flow.Promise || l.SettlementOf(promise).When != catalog.Now {
		return false
	}
	call := l.CallAt(value.Node)
	if call == nil || call.Role() != catalog.Resolve {
		return false
	}
	return call.ArgCount() == 0 || l.ValueOf(call.Arg(0)).Kind != flow.Promise
}
