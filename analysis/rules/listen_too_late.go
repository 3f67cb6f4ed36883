package rules

import (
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
	ask := events.Events{State: p.State}
	if missed, ok := ask.MissedInCallback(fn); ok {
		p.report(missed.Listen.Span(), "%s can raise its `%s` event before the callback of %s adds this listener. Listen at once, "+
			"and keep what comes until you are ready.", quote(missed.Target), missed.Event, quote(missed.Await.A())).
			relate(missed.Await, "it can be missed during this wait")
	}
	if !fn.Async {
		return
	}
	for _, missed := range ask.MissedEvents(fn) {
		what, advice := "raise its `"+missed.Event+"` event", "Listen before the `await`."
		if missed.Event == catalog.IteratedEvent {
			what, advice = "give out its data, or end,", "Start to read it before any other wait."
		}
		finding := p.report(missed.Listen.Span(), "%s can %s during the `await` on line %d, when nothing listens yet. %s",
			quote(missed.Target), what, missed.Await.Line(), advice).
			relate(missed.Await, "it can be missed during this wait").hintIf(missed.IsSlight)
		if missed.Start.Valid() {
			finding.relate(missed.Start, "its work starts here")
		}
	}
}
