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
		clash, ok := reruns.Reruns{State: p.State}.ClashOf(&calls[i])
		if !ok {
			continue
		}
		harm := "The interval is cleared only after that, so each round that is under way does what follows."
		if clash.Read.Valid() {
			harm = quote(clash.Read) + " is not up to date by then, so both do the same work."
		}
		finding := p.report(calls[i].Node.A().Span(), "The next round can start while this one waits for %s. %s "+
			"Skip a round while one is running, or set the next timeout when it ends.", quote(clash.Wait), harm).restsOn(clash.Write)
		if clash.Read.Valid() {
			finding.relate(clash.Read, "a round picks its work here")
		}
		finding.relate(clash.Write, "this comes only after the wait")
	}
}
