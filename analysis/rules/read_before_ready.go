package rules

import (
	"github.com/runswhen/runswhen/analysis/flow/state"
)

func init() {
	register(Rule{
		Name: "read-before-ready", Severity: Error, filled: checkReadBeforeReady,
		Supersedes: []string{"dropped-promise"},
		Summary:    "sync code reads what only a pending callback will set",
	})
}

func checkReadBeforeReady(p *pass, place *state.Filled) {
	early, ok := p.EarlyReadOf(place)
	if !ok {
		return
	}
	finding := p.report(early.Read.Span(), "%s is read before the callback on line %d has set it, so this sees its first value. "+
		"Use it inside the callback, or await the result.", quote(early.Read), early.Writer.Line()).
		relate(early.Writer, "this runs only after the code that reads it has ended")
	// A first value that is worked out may be what was meant.
	p.proveBy(finding, early.Read, p.DeferrerOf(early.Route)).guessedIf(place.StartsComputed())
	for _, step := range early.Route {
		finding.restsOn(step.Site)
	}
}
