package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/state"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "order-race", Severity: Warning, filled: checkOrderRace,
		Summary: "one callback assumes that another has already written a value, and their order is not guaranteed",
	})
}

func checkOrderRace(p *pass, place *state.Filled) {
	writer := place.Writers[0]
	// With several writers, or one that counts, any moment's value may be the one that is meant.
	if !place.StartsEmpty() || writer.Has(ir.Update) || len(writer.Routes) != 1 ||
		slices.ContainsFunc(place.Writers, func(other state.Writer) bool { return other.Fn != writer.Fn }) ||
		writer.Routes[0].Repeats() && !place.StartsNullish() {
		return
	}
	// A timer that can be cleared is a time limit, which is meant to race.
	if slices.ContainsFunc(writer.Routes[0], func(step flow.Step) bool { return step.When == catalog.Timer && !step.Site.Has(ir.Unused) }) ||
		p.FakesTimers(p.file) {
		return
	}
	for _, read := range place.Reads {
		use := p.UseOf(read)
		if read.Fn == writer.Fn || use == state.Tested || use == state.Released || place.Collection && use != state.Opened && use != state.Consumed ||
			!place.StartsNullish() && p.endsInTest(read) || p.IsGuarded(read) {
			continue
		}
		if race, ok := p.racesWith(place, read, writer.Routes[0]); ok {
			verdict := "either may end first"
			if race.Always {
				verdict = "this one ends first"
			}
			p.report(read.Span(), "%s may not be set yet: this code runs after %s, the write on line %d after %s, and %s. "+
				"Await the write, or go on from its callback.",
				quote(read), wordWait(race.Reader), writer.Line(), wordWait(race.Writer), verdict).
				relate(writer.Node, "written here")
			return
		}
	}
}

// endsInTest reports whether a read only feeds a condition, as in `if (rows.length > 0)`.
func (p *pass) endsInTest(n ir.Node) bool {
	for n.Valid() && n.Op() != ir.Branch && n.Op() != ir.Phi {
		n = n.User()
	}
	return n.Op() == ir.Branch
}

// racesWith requires that every way to the read can overtake the writer, and that no test on the way keeps it back.
func (p *pass) racesWith(place *state.Filled, read ir.Node, toWriter flow.Route) (race state.Overtaking, ok bool) {
	routes, known := p.Routes(place.Owner, read)
	for _, route := range routes {
		isGuarded := slices.ContainsFunc(route, func(step flow.Step) bool { return p.IsGuarded(step.Site) })
		if race, ok = p.Overtakes(route, toWriter); !ok || isGuarded {
			return race, false
		}
	}
	return race, ok && known
}

func wordWait(wait flow.Settlement) string {
	switch cause := wait.Cause; {
	case !cause.Valid():
		return "a microtask"
	case cause.Op() == ir.Set:
		return "`" + cause.Name() + "`"
	default:
		return quote(cause)
	}
}
