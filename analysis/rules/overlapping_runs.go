package rules

import (
	"github.com/runswhen/runswhen/analysis/flow/reruns"
	"github.com/runswhen/runswhen/analysis/ir"
)

func init() {
	register(Rule{
		Name: "overlapping-runs", Severity: Warning, function: checkOverlappingRuns,
		Summary: "the async rounds of an interval or poll can overlap, and share state",
	})
}

func checkOverlappingRuns(p *pass, fn *ir.Func) {
	calls := p.Calls(fn)
	for i := range calls {
		if clash, ok := (reruns.Reruns{State: p.State}).ClashOf(&calls[i]); ok {
			p.report(calls[i].Node.A().Span(), "The next round can start while this one waits for %s. %s is not up to date by then, so both do "+
				"the same work. Skip a round while one is running, or set the next timeout when it ends.", quote(clash.Wait), quote(clash.Read)).
				restsOn(clash.Write).relate(clash.Read, "a round picks its work here").relate(clash.Write, "and records it only here")
		}
	}
}
