package rules

import (
	"slices"
	"sort"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
)

func init() {
	register(Rule{
		Name:       "exit-before-done",
		Severity:   Warning,
		Supersedes: []string{"dropped-promise"},
		Summary:    "process.exit cuts off work that was just started",
		call:       checkExitBeforeDone,
	})
}

// recentCalls is how far back work counts as just started.
const recentCalls = 64

func checkExitBeforeDone(p *pass, exit ir.Node) {
	if !p.ExitsAtOnce(p.CallAt(exit)) {
		return
	}
	calls := p.Calls(exit.Fn)
	end := sort.Search(len(calls), func(i int) bool { return calls[i].Node.V >= exit.V })
	for i := end - 1; i >= max(0, end-recentCalls); i-- {
		start := &calls[i]
		work := p.LeavesPending(start)
		if work == nil || work != start && decides(start.Node, exit) || !cutsOff(start.Node, exit, work.API != nil && work.API.Writes) {
			continue
		}
		finding := p.report(exit.Span(), "The process exits here before the work of %s is done, so that work is lost. "+
			"Wait for it first, or set `process.exitCode` and let the process end by itself.", quote(start.Node)).
			relate(start.Node, "the work starts here").restsOn(start.Node)
		if work != start {
			finding.relate(work.Node, "%s is still pending", quote(work.Node))
		}
		return
	}
}

// decides reports whether an exit depends on a helper's result, by which the helper may say that it started nothing.
func decides(helper, exit ir.Node) bool {
	return slices.ContainsFunc(flow.Guards(exit, nil), func(test ir.Node) bool { return slices.Contains(flow.Ingredients(test), helper) })
}

// cutsOff reports whether exit follows start with no wait between them. An exit on only some paths is a way to give
// up, which is a fault only where it loses a write.
func cutsOff(start, exit ir.Node, isWrite bool) bool {
	reached, avoidable := false, false
	var waits []ir.Node
	start.Walk(func(n ir.Node) bool {
		switch {
		case n == exit:
			reached = true
		case n.Op().Suspends():
			waits = append(waits, n)
		case n.V > exit.V, n.Op() == ir.Return, n.Op() == ir.Throw && !n.Has(ir.Implicit):
			avoidable = true
		default:
			return true
		}
		return false
	})
	if !reached || slices.ContainsFunc(waits, func(wait ir.Node) bool { return wait.Reaches(exit, nil) }) {
		return false
	}
	return !avoidable && len(waits) == 0 || isWrite && start.Dominates(exit)
}
