package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/loops"
	"github.com/runswhen/runswhen/analysis/flow/state"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "read-before-ready", Severity: Error, filled: checkReadBeforeReady,
		Supersedes: []string{"dropped-promise"},
		Summary:    "sync code reads what only a pending callback will set",
	})
}

// earlyRead is a read that comes after a writer was scheduled, and before it can run.
type earlyRead struct {
	read   ir.Node
	writer ir.Node
	route  flow.Route // from where the writer was scheduled
}

func checkReadBeforeReady(p *pass, place *state.Filled) {
	var early []earlyRead
	var later []ir.Node
	for _, read := range place.Reads {
		if found, ok := p.readsEarly(place, read, read, maxSyncCallers); ok {
			early = append(early, found)
		} else if read.Fn != place.Owner || !p.precedesWriters(place, read) {
			later = append(later, read)
		}
	}
	for _, found := range early {
		if p.missesValue(place, found, later) && !p.FakesTimers(p.file) {
			finding := p.report(found.read.Span(), "%s is read before the callback on line %d has set it, so this sees its first value. "+
				"Use it inside the callback, or await the result.", quote(found.read), found.writer.Line()).
				relate(found.writer, "this runs only after the code that reads it has ended")
			for _, step := range found.route {
				finding.restsOn(step.Site)
			}
			return // one fault, however often the value is read
		}
	}
}

const maxSyncCallers = 3

// readsEarly reports whether site, which is the read or a call that leads to it, always comes too early.
func (p *pass) readsEarly(place *state.Filled, read, site ir.Node, callers int) (found earlyRead, ok bool) {
	fn, started := site.Fn, 0
	for _, writer := range place.Writers {
		if writer.Fn == fn {
			return found, false
		}
		isStartedHere := false
		for _, route := range writer.Routes {
			if route = route.From(fn); route == nil {
				continue
			}
			start := route[0].Site
			if isStartedHere = true; !start.Reaches(site, nil) {
				continue
			}
			if !route.Deferred() || flow.AwaitBetween(start, site).Valid() || p.mayTrigger(route, site) {
				return found, false
			}
			found, ok = earlyRead{read, writer.Node, route}, true
		}
		if isStartedHere {
			started++
		}
	}
	// A writer that other code starts may have run long ago.
	ok = ok && started == len(place.Writers)
	if ok || callers == 0 || fn == place.Owner {
		return found, ok && !p.spinsOn(site)
	}
	// A helper reads too early only if every call of it comes too early.
	if _, atOnce := flow.LastAwaits(site); !atOnce || fn.Async {
		return found, false
	}
	for _, run := range p.Runs(fn) {
		if run.When == catalog.Unknown && (!run.Site.Valid() || run.Site.Op() == ir.Define) {
			continue
		}
		if run.When != catalog.Now {
			return found, false
		}
		if found, ok = p.readsEarly(place, read, run.Site, callers-1); !ok {
			break
		}
	}
	return found, ok
}

// spinsOn reports whether the read is in or after a loop that may be waiting for the callback.
func (p *pass) spinsOn(read ir.Node) bool {
	for i := range read.Fn.Loops {
		loop := &read.Fn.Loops[i]
		if loop.Start > read.V {
			break
		}
		waits := loop.Kind <= ir.DoWhile && (loop.Contains(read.V) || p.ReadsSharedState(read.Fn.Node(max(loop.Test.End-1, 0))))
		if waits || loop.Contains(read.V) && flow.Suspension(read.Fn, loop.Range).Valid() || p.Loop(read.Fn, loop).Ending == loops.OnCallback {
			return true
		}
	}
	return false
}

// mayTrigger reports whether a route waits for nothing but an event that some call before site could emit.
func (p *pass) mayTrigger(route flow.Route, site ir.Node) (triggers bool) {
	if slices.ContainsFunc(route, func(step flow.Step) bool {
		return step.When.Queued() || step.When == catalog.Event && catalog.ArrivalEvents[step.Event] && !p.Effects(step.Site.Fn).Has(flow.Blocks|flow.Emits)
	}) {
		return false
	}
	if len(route) > 1 && route[0].When == catalog.Now && p.Effects(route[0].Enters).Has(flow.Emits|flow.CallsUnknown) {
		return true
	}
	route[0].Site.Walk(func(n ir.Node) bool {
		if call := p.CallAt(n); call != nil && n != site {
			triggers = triggers || p.CallEffects(call).Has(flow.Emits|flow.CallsUnknown) && n.Reaches(site, nil)
		}
		return n != site && !triggers
	})
	return triggers
}

func (p *pass) precedesWriters(place *state.Filled, read ir.Node) bool {
	return !slices.ContainsFunc(place.Writers, func(writer state.Writer) bool {
		return slices.ContainsFunc(writer.Routes, func(route flow.Route) bool {
			route = route.From(read.Fn)
			return route == nil || route[0].Site.Reaches(read, nil)
		})
	})
}

// missesValue reports whether an early read was meant to see the new value. A first value that is shown while the
// real one loads, or a collection that is handed out to be filled, is no fault.
func (p *pass) missesValue(place *state.Filled, found earlyRead, later []ir.Node) bool {
	isReadLater := len(later) > 0 || p.IsExported(found.writer)
	use, start := p.UseOf(found.read), found.route[0].Site
	isStreamed := slices.ContainsFunc(found.route, func(step flow.Step) bool { return catalog.StreamedEvents[step.Event] })
	goesOn := slices.ContainsFunc(found.route, func(step flow.Step) bool {
		return step.Repeats && step.When.Later() && !catalog.ArrivalEvents[step.Event]
	})
	isProperty := found.read.Op() == ir.Get
	switch {
	case use == state.Released:
		return false
	case use == state.Opened && place.StartsNullish():
		return !p.IsGuarded(found.read) && (start.Fn == place.Owner || !p.IsGuarded(start))
	case start.Fn != place.Owner && start.Fn.Kind != ir.Constructor && start.Fn.Parent != nil: // an earlier call may have set it
		return false
	case place.Collection && use != state.Opened && use != state.Consumed:
		isAwaitable := start.Op().IsCall() && p.ValueOf(start).Kind == flow.Promise && !p.isDropped(start)
		return !isReadLater && !isAwaitable && use != state.Kept && (fillsOnce(found.route) || isStreamed && p.readsStream(found.route))
	case goesOn && !isStreamed:
		return false
	case !isReadLater && !isProperty:
		return true
	case !place.StartsEmpty() || use == state.Tested || use == state.Kept || p.endsInTest(found.read) || p.IsGuarded(found.read):
		return false
	case use == state.Returned || p.feedsPrint(found.read):
		return true
	default:
		// A first render does with the first value what a later one does with the real one.
		return !isReadLater || place.StartsNullish() && use == state.Consumed && found.read.User().Op() != ir.Template
	}
}

// feedsPrint reports whether a read is, or is part of, what a console call prints.
func (p *pass) feedsPrint(n ir.Node) bool {
	for ; n.Valid() && n.Op() != ir.Phi; n = n.User() {
		if call := p.CallAt(n); call != nil && call.Role() == catalog.Print {
			return true
		}
	}
	return false
}

// fillsOnce reports whether each callback on a route is called back once, although a loop may start many.
func fillsOnce(route flow.Route) bool {
	return !slices.ContainsFunc(route, func(step flow.Step) bool { return step.Repeats && step.When.Later() })
}

// isDropped reports whether nothing keeps the promise of a call, or any promise chained to it.
func (p *pass) isDropped(call ir.Node) bool {
	end, _ := p.ChainEnd(call)
	return end.Has(ir.Unused)
}

// readsStream reports whether a route ends in a listener on something that its function opened, and that only it can read.
func (p *pass) readsStream(route flow.Route) bool {
	return slices.ContainsFunc(route, func(step flow.Step) bool {
		source := p.ValueOf(step.Origin.B())
		return step.When == catalog.Listener && source.Kind == flow.Host && source.Node.Op() == ir.Call
	})
}
