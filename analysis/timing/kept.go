package timing

import (
	"fmt"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// kept labels a function that the project's own queue, emitter or closure keeps, by where it is then called. It is nil
// where no such place is seen.
func (l labeller) kept(run flow.Run) *Label {
	taker := flow.TakerOf(run.Site)
	if !taker.Valid() {
		return nil
	}
	label := &Label{Answer: runsOnCall, Moments: []catalog.When{catalog.Unknown}}
	if run.Caller.Valid() {
		label.Reason = fmt.Sprintf("%s keeps it for another function, which calls it %s", l.calleeText(taker), l.onLine(run.Caller))
		return label
	}
	store, runs := l.RunsFromStore(run)
	if len(runs) == 0 {
		return nil
	}
	var calls []ir.Node
	var deferred []flow.Run
	for _, use := range runs {
		if use.When == catalog.Now {
			calls = append(calls, use.Site)
		} else if len(deferred) == 0 || use.When == deferred[0].When {
			deferred = append(deferred, use)
		}
	}
	var ways []string
	if len(calls) > 0 {
		ways = append(ways, "it is called "+l.onLines(calls))
	}
	if len(deferred) > 0 {
		ways = append(ways, "it is handed on: "+l.way(deferred))
	}
	label.Reason = fmt.Sprintf("%s keeps it in %s, from where %s", l.calleeText(taker), l.nameFor(store, "a list"), strings.Join(ways, "; or "))
	return label
}
