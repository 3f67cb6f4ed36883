package rules

import (
	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/events"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "listen-too-late", Severity: Warning, function: checkListenTooLate,
		Summary: "a listener or iterator is attached after an await, when its event may have passed",
	})
}

func checkListenTooLate(p *pass, fn *ir.Func) {
	if !fn.Async || !flow.HasAwait(fn.Code) {
		return
	}
	for _, missed := range (events.Events{State: p.State}).MissedEvents(fn) {
		what, advice := "raise its `"+missed.Event+"` event", "Listen before the `await`."
		if missed.Event == catalog.IteratedEvent {
			what, advice = "give out its lines, or close,", "Make it after the `await`, just before the loop."
		}
		finding := p.report(missed.Listen.Span(), "%s can %s during the `await` on line %d, when nothing listens yet. %s",
			quote(missed.Target), what, missed.Await.Line(), advice).relate(missed.Await, "it can be missed during this wait")
		if missed.Start.Valid() {
			finding.relate(missed.Start, "its work starts here")
		}
	}
}
