package timing

import (
	"fmt"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

func (l labeller) await(await ir.Node) *Label {
	label := l.run(flow.Run{When: catalog.Microtask, Site: await, Origin: await})
	if label.Answer != runsAfter {
		return label
	}
	settlement := l.SettlementOf(await.A())
	if call := l.CallAt(await.A()); call != nil && call.Func != nil && settlement.When == catalog.Unknown {
		if chain := l.Chain(call, flow.Schedules, nil); chain != nil {
			label.Details = append(label.Details, "It may wait for "+l.route(chain)+".")
		}
	}
	label.Details = append(label.Details, l.meanwhile(await, settlement))
	for _, change := range l.ChangesAcross(await, maxWays) {
		writer := "code " + l.onLine(change.Writer)
		if change.Writer.Fn == await.Fn {
			writer = "another call of this function, " + l.onLine(change.Writer) + ","
		}
		label.Details = append(label.Details, fmt.Sprintf("%s may have changed when it is read %s: %s changes it.",
			l.nameFor(change.Read, flow.NameOf(change.Read)), l.onLine(change.Read), writer))
	}
	return label
}

// meanwhile says what else can run while an await waits.
func (l labeller) meanwhile(await ir.Node, settlement flow.Settlement) string {
	if settlement.WithoutLoop() {
		return "Meanwhile the caller goes on, and other microtasks run; no timer, I/O or event does."
	}
	switch handler, _ := l.ReachedFrom(await.Fn); handler.Kind {
	case handlers.RequestHandler:
		return "Meanwhile the server can take other requests, which may run this same code."
	case handlers.EventHandler:
		return "Meanwhile the page can be painted, and the user can raise this same event again."
	case handlers.RepeatingTimer:
		return "Meanwhile other timers and I/O can run, and an interval can start its next round."
	default:
		return "Meanwhile the caller goes on, and timers, I/O and events can run."
	}
}
