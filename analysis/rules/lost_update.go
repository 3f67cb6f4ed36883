package rules

import (
	"github.com/runswhen/runswhen/analysis/ir"
)

func init() {
	register(Rule{
		Name: "lost-update", Severity: Warning, function: checkLostUpdate,
		Supersedes: []string{"overlapping-runs"},
		Summary:    "shared state is read, awaited over, then written, in code that visibly runs concurrently",
	})
}

func checkLostUpdate(p *pass, fn *ir.Func) {
	for _, lost := range p.LostUpdatesIn(fn) {
		name, advice := quote(lost.Read), "Read it after the `await`."
		switch {
		case lost.Read.Has(ir.Pattern):
			name = "`" + lost.Read.A().Source() + "." + lost.Read.Name() + "`"
		case p.CallAt(lost.Read) != nil && !lost.HasKey:
			name, advice = "What "+name+" gives", "Let the calls take turns, with a queue or a lock."
		}
		format := "%s is read before the `await` on line %d and written after it, so calls that overlap undo each other's updates. %s"
		if lost.IsCheck {
			format = "%s is checked before the `await` on line %d and changed only after it, so calls that overlap all pass the check. %s"
			advice = "Change it before the `await`, or check it again after."
		}
		finding := p.report(lost.Write.Span(), format, name, lost.Await.Line(), advice).restsOn(lost.Write).
			relate(lost.Read, "read here").relate(lost.Await, "another call can run here")
		if lost.Site.Valid() {
			finding.relate(lost.Site, "the calls overlap here")
		} else {
			finding.relateHandler(lost.Handler)
		}
	}
}
