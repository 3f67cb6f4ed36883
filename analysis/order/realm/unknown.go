package realm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// unknowns is what a run keeps about the things that it cannot see.
type unknowns struct {
	forks    map[forkSite]*forkCount
	floating []*settlement
	// standIns are the promises that stand for unknown values on which then was called.
	standIns map[*interp.Unknown]value
	apis     map[*catalog.API]value
	// present has the undeclared names that this run has found to exist.
	present []string
	// lostFunction says that unknown code can reach a function of the user's.
	lostFunction bool
	// hasFakeClock says that the program has loaded a package of fake timers.
	hasFakeClock bool
	// failureSurfaced says that a failure of something unknown is being reported as uncaught.
	failureSurfaced bool
}

// forkSite is a place in the user's code, and the call that led there.
type forkSite [2]Site

type forkCount struct {
	times int
	last  bool
}

// mostForks is how often one run forks at one place. It bounds loops and recursion.
const mostForks = 3

// The tags of unknown values.
type (
	// failure is what something unknown throws.
	failure struct{}
	// settledValue is known not to be a promise.
	settledValue struct{}
	// ownPath names the running script's "file" or "folder".
	ownPath string
)

func (r *realm) forkSiteOf(site Site) forkSite {
	if sites := r.m.CallSites(2); len(sites) == 2 {
		return forkSite{site, siteOf(sites[1])}
	}
	return forkSite{site}
}

// countFork gives the record of a place. It is exhausted once the run has forked there enough.
func (r *realm) countFork(site Site) (count *forkCount, exhausted bool) {
	key := r.forkSiteOf(site)
	if r.forks == nil {
		r.forks = map[forkSite]*forkCount{}
	}
	if r.forks[key] == nil {
		r.forks[key] = &forkCount{}
	}
	count = r.forks[key]
	if count.times++; count.times > mostForks && !r.Lost {
		r.Lost = true
		r.gap(Gap{Site: site, Cause: "unknown repetition", Hides: true,
			Message: "this may repeat any number of times, so nothing after its first rounds is certain"})
	}
	return count, r.Lost && count.times > 1
}

// Fork implements interp.Host.
func (r *realm) Fork(condition *interp.Unknown) bool {
	count, exhausted := r.countFork(r.here())
	if exhausted {
		count.last = !count.last
		return count.last
	}
	name := "a value"
	if r.m.InUserCode() {
		name = cmp.Or(condition.Name, name)
	}
	r.gap(Gap{Site: r.here(), Cause: "unknown condition",
		Message: "this depends on " + name + ", which is not known here, so both ways are followed"})
	count.last = r.choose(2) == 0
	return count.last
}

// failsAt chooses whether something unknown fails.
func (r *realm) failsAt(site Site) bool {
	r.m.Commit()
	r.Assume("What is not visible here fails only where the program handles that.")
	_, exhausted := r.countFork(site)
	return !exhausted && r.choose(2) == 1
}

// MayFail implements interp.Host.
func (r *realm) MayFail(name string) {
	if r.failsAt(r.here()) {
		r.m.Throw(newFailure(name))
	}
}

func newFailure(name string) *interp.Unknown {
	exception := interp.NewUnknown(interp.KindPlain)
	exception.Name, exception.Tag = "the error from "+cmp.Or(name, "the call"), failure{}
	return exception
}

func tagOf(v value) any {
	if unknown, ok := v.(*interp.Unknown); ok {
		return unknown.Tag
	}
	return nil
}

func isFailure(v value) bool { return tagOf(v) == failure{} }

func (r *realm) watchForFailure(original value, c interp.Call) value {
	r.failureSurfaced = slices.ContainsFunc(c.Args, isFailure)
	defer func() { r.failureSurfaced = false }()
	return r.m.Apply(original, c)
}

// CallUnknown implements interp.Host.
func (r *realm) CallUnknown(callee *interp.Unknown, call interp.Call) value {
	if catalog.FakesClock(callee.Name) || callee.Foreign && r.hasFakeClock {
		r.gap(Gap{Site: r.here(), Cause: "fake timers", Hides: true, Ends: true,
			Message: cmp.Or(callee.Name, "this") + " may replace the timers with fake ones, so what follows is not predicted"})
		r.m.Stop(errCut)
	}
	if api, ok := callee.Tag.(*catalog.API); ok {
		if url, ok := r.constructURL(api, call); ok {
			return url
		}
		return r.callAPI(api, call)
	}
	if receiver, ok := call.This.(*interp.Unknown); ok && isPromiseMethod(callee.Member()) {
		return r.m.Invoke(r.standInFor(receiver), callee.Member(), call.Args...)
	}
	if r.m.InUserCode() && r.Visit(callee.Member(), call) {
		result := hostValue(callee.Name+"()", nil)
		result.Foreign = true
		return result
	}
	name := cmp.Or(callee.Name, "the function")
	skipped := callee.Skipped
	if r.m.Site().Valid() && !r.m.InUserCode() {
		name, skipped = "what the host does with an unknown value", true
	}
	result := hostValue(name+"()", nil)
	if result.Foreign = callee.Foreign; callee.Foreign {
		r.Assume("Code that is not visible here returns normally, and leaves globals, built-ins and methods as they are.")
		reason := " is not visible here"
		if skipped {
			reason = " is not followed"
		}
		r.mayPrint(name + reason)
		r.slack += eventloop.SlowCall
		r.loop.Slow()
	} else if len(call.Args) == 1 && tagOf(call.Args[0]) == ownPath("file") && catalog.Lookup(strings.TrimPrefix(callee.Name, "node:")).Has(catalog.KeepsPath) {
		result.Tag = ownPath("file")
	}
	r.handOver(name, nil, append([]value{call.This, call.NewTarget}, call.Args...))
	if callee.Throws {
		r.mayThrow(name)
	} else if r.m.InUserCode() && r.m.InTry() {
		r.MayFail(name)
	}
	return result
}

// mayThrow follows both outcomes of a call that may reach a throw of the program's own, even where nothing catches it.
func (r *realm) mayThrow(name string) {
	r.gap(Gap{Site: r.here(), Cause: "unknown callee", Message: "this may call a function that throws, so both outcomes are followed"})
	if r.failsAt(r.here()) {
		exception := newFailure(name)
		exception.Tag = settledValue{}
		r.m.Throw(exception)
	}
}

func (r *realm) mayPrint(reason string) {
	r.gap(Gap{Site: r.here(), Cause: "unknown callee", Message: reason + ", so it may print or schedule more", Hides: true})
}

func isPromiseMethod(name string) bool {
	api := catalog.Method(name)
	return api != nil && (api.Role == catalog.Then || api.Role == catalog.Catch || api.Role == catalog.Finally)
}

// HandedOver implements interp.Host.
func (r *realm) HandedOver(name string, object *interp.Object) {
	r.handOver(name, nil, []value{object})
}

// handOver gives values to something that is not followed. The API, if known, says when it calls them.
func (r *realm) handOver(name string, api *catalog.API, values []value) {
	for _, given := range values {
		if internalOf[*standardStream](given) != nil {
			r.mayPrint(cmp.Or(name, "unknown code") + " is given a standard stream")
		}
		for _, code := range r.m.FunctionsIn(given) {
			event := Event{Kind: HandsOver, Site: Site{code.File, code.Span}, Code: code, Doubtful: true, Phase: "unknown"}
			event.Note = "This is kept where it is not followed, so it may be called now, later or never."
			if name != "" {
				event.Note = name + " is not visible here, so it may call this now, later or never."
			}
			if api != nil {
				event.Phase, event.Note = phaseOf(api), "Whether and when this runs is up to "+name+"."
			}
			if api != nil && api.When == catalog.Now {
				event.Phase, event.Note = r.currentTask().Phase, name+" calls this at once, any number of times."
			}
			r.emit(event)
			r.loseFunction(code)
		}
		r.m.Escape(given)
	}
	r.m.ReportReached()
}

func phaseOf(api *catalog.API) string {
	if kind, ok := api.When.Phase(); ok {
		return kind.String()
	}
	return "unknown"
}

// Reached implements interp.Host.
func (r *realm) Reached(object *interp.Object) {
	switch state := object.Internal.(type) {
	case timerHandle:
		r.doubtTimer(r.loop.Job(int(state)))
	case *resolver:
		r.loseResolver(state)
	case *eventloop.Promise[value]:
		r.loop.React(state, "unknown code", func(outcome value, _ bool) error {
			r.m.Escape(outcome)
			return nil
		})
	}
	if code := object.Code(); code != nil {
		r.loseFunction(code)
	}
}

func (r *realm) loseFunction(code *ir.Func) {
	if r.Calls != nil {
		r.Calls.Lost[code] = true
	}
	if !r.lostFunction {
		r.lostFunction = true
		r.Assume("Functions that unknown code can reach do not throw when it calls them.")
		r.gap(Gap{Site: Site{code.File, code.Span}, Cause: "function in unknown hands", Hides: true,
			Message: "code that is not followed can reach this function, and may call it and those that it uses at any time"})
	}
}

// Mentioned implements interp.Host.
func (r *realm) Mentioned(name string) {
	api := cmp.Or(catalog.Global(name), catalog.Global("process").Member(name))
	switch {
	case api == nil:
	case api.Role == catalog.Cancel && r.Host == syntax.Browser:
		r.doubtTimers()
	case api.Role == catalog.Exit && r.Host == syntax.Node:
		r.Assume("No function that was handed to unknown code ends the process.")
	case api == catalog.Global("document") && r.knowsPage():
		document := r.m.Get(r.m.Global, name).(*interp.Object)
		r.m.EscapeHostState(document)
	}
}
