package rules

import (
	"fmt"

	"github.com/runswhen/runswhen/analysis/flow/events"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "event-used-late", Severity: Warning, function: checkEventUsedLate,
		Summary: "preventDefault, stopPropagation or currentTarget is used after the event's dispatch has ended",
	})
}

func checkEventUsedLate(p *pass, fn *ir.Func) {
	for _, use := range (events.Events{State: p.State}).LateUses(fn) {
		when := fmt.Sprintf("after the `await` on line %d", use.After.Line())
		if use.After.Op() != ir.Await {
			when = "in a callback of " + quote(use.After.A())
		}
		advice := "Read it into a variable first."
		if call := use.Get.User(); call.Op() == ir.Call && call.A() == use.Get {
			advice = "Call it first."
		}
		p.report(use.Get.Span(), "%s is used %s, when the event's dispatch has ended, so %s. %s",
			quote(use.Get), when, catalog.DispatchMembers[use.Get.Name()], advice).
			relate(use.After, "the dispatch ends meanwhile").offer(p.fix.KeepCurrentTarget(use.Get)...)
	}
}
