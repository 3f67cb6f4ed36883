package timers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/flow/promises"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// LeakKind is a way in which a timer outlives its purpose.
type LeakKind uint8

// The kinds of leak, each with what its Cause is.
const (
	NoLeak      LeakKind = iota
	Deadline             // the work ends first; the race, or what else settles the promise
	OfComponent          // its component goes, or its effect runs again; the function that starts it
	OfObject             // its object is closed; the method that does so
	OfClient             // its request or connection ends; the handler
	OnPath               // a way out of its function skips the clearing; the return, or what throws
	OnSettling           // its promise is settled; the call that does so
	Overwritten          // its handler runs again, and sets another in its place; the handler
)

// Leak shows how a timer is left running.
type Leak struct {
	Kind      LeakKind
	At, Cause ir.Node
	// IsBrief is set where the timer is known to end by itself within a few seconds.
	IsBrief bool
}

// LeakOf says how the timer that a call sets, or the deadline of a race, is left running.
func (p Timers) LeakOf(call *flow.Call) Leak {
	if promises.IsRace(call) {
		return p.leakOfRace(call)
	}
	if !IsTimer(call) {
		return Leak{}
	}
	h := p.handleOf(call)
	leak := Leak{At: call.Node.A()}
	switch {
	case h.escapes:
	case call.API.Repeats:
		leak.Kind, leak.Cause = p.leakOfInterval(h)
	case p.holdsProcess(call, nil):
		leak.Kind, leak.Cause = p.leakOfTimeout(h)
		leak.IsBrief = p.isBrief(call, nil)
	}
	return leak
}

// holdsProcess reports whether a timeout that nobody needs does harm: it keeps Node alive for a second or more.
func (p Timers) holdsProcess(timer, via *flow.Call) bool {
	const harmless = 1000
	ms, isKnown := p.Number(DelayOf(timer), via)
	return DelayOf(timer).Valid() && (!isKnown || ms >= harmless)
}

func (p Timers) isBrief(timer, via *flow.Call) bool {
	const long = 10_000
	ms, isKnown := p.Number(DelayOf(timer), via)
	return isKnown && ms < long
}

// inBrowser reports whether n runs where a timer keeps no process alive.
func (p Timers) inBrowser(n ir.Node) bool {
	host := p.HostOfFile(n.Fn.File)
	return host == syntax.Browser || host == "" && p.Manifest(n.Fn.File).Version(catalog.NativeApps) != ""
}

func (p Timers) leakOfRace(race *flow.Call) Leak {
	list := flow.Definition(race.Arg(0))
	if list.Op() != ir.Array || len(list.List()) < 2 {
		return Leak{}
	}
	for _, item := range list.Args() {
		timer, via := p.timerOf(item)
		// A timer that is awaited after the race is no deadline, but the least time that a step takes.
		isNeeded := item.Var() != nil && slices.ContainsFunc(item.Var().Loads, func(load ir.Node) bool { return load.User().Op() == ir.Await })
		if timer == nil || isNeeded || !p.holdsProcess(timer, via) || p.inBrowser(item) {
			continue
		}
		// One sleep function serves many races, so the fault is the race's.
		at := timer.Node.A()
		if !at.Fn.Within(race.Node.Fn) && (at.Fn.File != item.Fn.File || !p.rejects(timer)) {
			at = item
		}
		if timer.API.Promise && timer.ArgCount() < 3 || !timer.API.Promise && p.handleOf(timer).isNeverCleared() {
			return Leak{Deadline, at, race.Node, p.isBrief(timer, via)}
		}
		// `await Promise.race(…); clearTimeout(timer)` forgets that the work may fail.
		if h := p.handleOf(timer); !timer.API.Promise && !h.escapes {
			if exit := p.exitWithout(h, race.Node); exit.Valid() {
				return Leak{OnPath, at, exit, p.isBrief(timer, via)}
			}
		}
	}
	return Leak{}
}

// timerOf gives the timer of a promise that waits for nothing else, and the call of the function that sets it, if any.
func (p Timers) timerOf(promise ir.Node) (timer, via *flow.Call) {
	const mostWrappers = 4
	call := p.CallAt(flow.Definition(promise))
	for i := 0; call != nil && i < mostWrappers; i++ {
		switch e := promises.ExecutorOf(call); {
		case call.Role() == catalog.Then:
			call = p.CallAt(flow.Definition(call.Receiver()))
		case call.Func != nil:
			call, via = p.CallAt(p.Returns(call.Func).Node), call
		case call.API != nil && call.API.Settles == catalog.Timer:
			return call, via
		case e != nil && len(e.Handovers(e.Func)) == 1:
			if timer = p.CallAt(e.Handovers(e.Func)[0]); timer != nil && IsTimer(timer) && !timer.API.Repeats {
				return timer, via
			}
			return nil, nil
		default:
			return nil, nil
		}
	}
	return nil, nil
}

// executorAround is the executor that n is written in directly, or nil.
func (p Timers) executorAround(n ir.Node) *promises.Executor {
	if taker := p.CallAt(flow.EnclosingCall(n.Fn)); taker != nil {
		return promises.ExecutorOf(taker)
	}
	return nil
}

// rejects reports whether a timer in an executor is there to reject.
func (p Timers) rejects(timer *flow.Call) bool {
	e := p.executorAround(timer.Node)
	return e != nil && e.Reject != nil && slices.ContainsFunc(e.Reject.Loads, func(load ir.Node) bool {
		return load == timer.Arg(0) || load.Fn == timer.Arg(0).Func()
	})
}

func (p Timers) leakOfTimeout(h handle) (LeakKind, ir.Node) {
	n := h.timer.Node
	if exit := p.exitWithout(h, n); exit.Valid() && !p.inBrowser(n) {
		return OnPath, exit
	}
	e := p.executorAround(n)
	if e != nil && len(h.clears) > 0 && p.rejects(h.timer) {
		if settle := p.settlesWithout(h); settle.Valid() && !p.inBrowser(n) {
			return OnSettling, settle
		}
	}
	if e == nil || !h.isNeverCleared() || !e.Carries(h.timer.Arg(0)) {
		return NoLeak, ir.Node{}
	}
	// A timer that resolves may be the usual end, as in a sleep that a signal can cut short.
	for _, other := range e.Handovers(e.Func) {
		if other != n && p.rejects(h.timer) && (n.Reaches(other, nil) || other.Reaches(n, nil)) && !p.inBrowser(n) {
			return Deadline, other
		}
	}
	return NoLeak, ir.Node{}
}

// exitWithout finds a way out, after from, on which a function that clears its own timer does not.
func (p Timers) exitWithout(h handle, from ir.Node) ir.Node {
	fn, v := from.Fn, h.store.Var()
	if v == nil || v.Owner != fn || fn.Parent == nil || len(h.clears) == 0 || h.clearsItself && h.timer.API.Repeats ||
		slices.ContainsFunc(h.clears, func(read ir.Node) bool { return read.Fn != fn }) {
		return ir.Node{}
	}
	search := flow.Search{
		Stops: func(n ir.Node) bool {
			return n.Op() == ir.Load && n.Var() == v || n.Op() == ir.Call && p.CallAt(n).Role() == catalog.Exit
		},
		Fails: p.IsFailingAwait,
		// A path that tests a flag which the timer sets may be the one on which it has fired.
		Accepts: func(path flow.Path) bool {
			return !slices.ContainsFunc(path.Turns, func(turn flow.Turn) bool {
				flag, _ := turn.Test()
				return flag.Var() != nil && slices.ContainsFunc(flag.Var().Stores, func(store ir.Node) bool { return store.Fn == h.callback })
			})
		},
	}
	path, found := search.From(fn, from.V+1)
	// Where tests choose between setting and not setting it, later ones may repeat them.
	if !found || !path.Throws() && len(flow.Guards(from, nil)) > 0 && len(path.Turns) > 0 && path.End.Has(ir.Implicit) {
		return ir.Node{}
	}
	if !path.Throws() && path.Catch.Valid() {
		return path.Catch
	}
	return path.End
}

func (p Timers) leakOfInterval(h handle) (LeakKind, ir.Node) {
	n := h.timer.Node
	if exit := p.exitWithout(h, n); exit.Valid() {
		return OnPath, exit
	}
	if settle := p.settlesWithout(h); settle.Valid() {
		return OnSettling, settle
	}
	if teardown := p.teardownWithout(h); teardown != nil {
		return OfObject, teardown.Site
	}
	lastsForEver := h.isNeverCleared() && !h.clearsItself && h.isLocal(n.Fn) && !p.IsGuarded(n)
	for _, starter := range p.startersOf(n.Fn, p.Runs) {
		switch handler := p.HandlerOf(starter); {
		case p.outlivesComponent(h, starter):
			return OfComponent, cmp.Or(starter.Site, n)
		case (handler.Kind == handlers.RequestHandler || p.runsOnEachConnect(starter)) && lastsForEver:
			return OfClient, starter.Site
		case handler.Kind == handlers.EventHandler && p.isOverwritten(h, starter):
			return Overwritten, starter.Site
		}
	}
	if lastsForEver {
		for _, starter := range p.startersOf(n.Fn, p.RunsAnywhere) {
			if p.HandlerAnywhere(starter).Kind == handlers.RequestHandler || p.runsOnEachConnect(starter) {
				return OfClient, starter.Site
			}
		}
	}
	return NoLeak, ir.Node{}
}

// settlesWithout finds a resolve or reject that leaves the interval of its executor running.
func (p Timers) settlesWithout(h handle) ir.Node {
	e := p.executorAround(h.timer.Node)
	if e == nil || !h.isLocal(e.Func) || !e.Carries(h.timer.Arg(0)) && len(h.clears) == 0 {
		return ir.Node{}
	}
	// `work.then(resolve).finally(() => clearTimeout(timer))` clears it after each of them.
	if slices.ContainsFunc(h.clears, func(read ir.Node) bool {
		taker := p.CallAt(flow.EnclosingCall(read.Fn))
		return taker != nil && (taker.Role() == catalog.Finally || taker.Role() == catalog.Listen && catalog.ClosingEvents[p.EventOf(taker)])
	}) {
		return ir.Node{}
	}
	for call := range p.CallsWithin(e.Func) {
		isCleared := call.Node.Fn == h.callback && !h.timer.API.Repeats // it has fired
		for fn := call.Node.Fn; h.store.Valid() && fn != e.Func; fn = fn.Parent {
			isCleared = isCleared || p.clearsIn(h, fn)
		}
		// A helper such as `fail` may be called once its caller has cleared the timer.
		isCallback := flow.EnclosingCall(call.Node.Fn).Valid() || call.Node.Fn == h.callback
		if e.Settles(call.Node) && call.Node.Fn != e.Func && isCallback && !isCleared && !(h.clearsItself && p.readsFlagOf(h.callback, call.Node.Fn)) {
			return call.Node
		}
	}
	return ir.Node{}
}

// readsFlagOf reports whether reader reads a variable that writer sets, by which it may learn that it is to stop.
func (p Timers) readsFlagOf(reader, writer *ir.Func) bool {
	for n := range writer.All() {
		if n.Op() == ir.Store && slices.ContainsFunc(n.Var().Loads, func(load ir.Node) bool { return load.Fn.Within(reader) }) {
			return true
		}
	}
	return false
}

// startersOf lists fn, and the functions that call it or go on in it after a promise.
func (p Timers) startersOf(fn *ir.Func, runsOf func(*ir.Func) []flow.Run) []*ir.Func {
	const most = 8
	found := []*ir.Func{fn}
	for i := 0; i < len(found) && len(found) < most; i++ {
		for _, run := range runsOf(found[i]) {
			if (run.Direct || run.When == catalog.Microtask) && !slices.Contains(found, run.Site.Fn) && !p.IsGuarded(run.Site) {
				found = append(found, run.Site.Fn)
			}
		}
	}
	return found
}

func isMountCall(call ir.Node) bool {
	name := flow.CalleeName(call)
	return catalog.Effects[name] || catalog.MountHooks[name]
}

func (p Timers) outlivesComponent(h handle, starter *ir.Func) bool {
	taker := flow.EnclosingCall(starter)
	if taker.Valid() && catalog.Effects[flow.CalleeName(taker)] && h.isLocal(starter) && missesCleanUp(starter, h.timer.Node) {
		return true // only what the effect returns could clear it in time
	}
	isMount := taker.Valid() && isMountCall(taker) || starter.Parent == nil && isInstanceScript(starter) || catalog.MountMethods[starter.Name] && starter.Site.User().Op() == ir.Define
	// One that ends itself, such as a countdown, does so after its component too. A test may keep a second one out.
	return isMount && h.isNeverCleared() && !h.clearsItself && (h.isLocal(starter) || !p.IsGuarded(h.timer.Node))
}

// missesCleanUp reports whether an effect can start a timer, and return nothing.
func missesCleanUp(effect *ir.Func, timer ir.Node) bool {
	isBare := func(exit ir.Node) bool { return exit.A().Op() == ir.Undefined }
	exits := slices.Collect(flow.Exits(effect))
	if effect.Async || !slices.ContainsFunc(exits, func(exit ir.Node) bool { return !isBare(exit) }) {
		return true
	}
	return slices.ContainsFunc(exits, func(exit ir.Node) bool { return isBare(exit) && timer.Dominates(exit) })
}

// isInstanceScript reports whether a script's body runs for each instance: Vue's `<script setup>`, or Svelte's script.
func isInstanceScript(body *ir.Func) bool {
	file := body.File
	if file.Kind != syntax.Component || len(file.Scripts) != 1 {
		return false
	}
	return !slices.ContainsFunc(file.Scripts[0].Exports, func(export ir.Export) bool { return export.Name == "default" }) &&
		!strings.Contains(file.Text[max(0, strings.LastIndex(file.Text[:body.Span.Start], "<")):body.Span.Start], "module")
}

// teardownWithout finds the close or destroy method of a class whose instance starts an interval that nothing clears.
func (p Timers) teardownWithout(h handle) *ir.Func {
	class := h.timer.Node.Fn.ThisOwner().Class
	if class == nil || !h.isNeverCleared() || h.clearsItself || h.store.Valid() && h.store.A().Op() != ir.This {
		return nil
	}
	for _, define := range class.Node.Args() {
		if naming.Teardown.Matches(define.Name()) && define.B().Func() != nil && !p.Effects(define.B().Func()).Has(flow.ExitsProcess) {
			return define.B().Func()
		}
	}
	return nil
}

// runsOnEachConnect recognises a client's listener for open or connect, in a file that also learns of the end.
func (p Timers) runsOnEachConnect(fn *ir.Func) bool {
	return slices.ContainsFunc(p.Runs(fn), func(run flow.Run) bool {
		if !run.Repeats || !catalog.ConnectEvents[run.Event] {
			return false
		}
		return slices.ContainsFunc(slices.Collect(run.Site.Fn.All()), func(n ir.Node) bool {
			_, event := p.ListenerAt(n)
			return catalog.DisconnectEvents[event]
		})
	})
}

// isOverwritten reports whether a handler sets the interval again with no look at the last one: a start button that
// is pressed twice.
func (p Timers) isOverwritten(h handle, handler *ir.Func) bool {
	n := h.timer.Node
	if h.isLocal(handler) || h.isLocal(n.Fn) || len(h.clears) == 0 || len(flow.Guards(n, nil)) > 0 || p.clearsIn(h, n.Fn) || p.clearsIn(h, handler) {
		return false
	}
	site := p.HandlerOf(handler).Site
	if p.HandlerOf(handler).Event != catalog.ClickEvent || site.Op() == ir.Define || site.Arg(2).Valid() {
		return false // other events come in pairs, as mousedown and mouseup do, and a component may swap its button
	}
	// Any other change to the page may hide or disable the button.
	for _, fn := range []*ir.Func{handler, n.Fn} {
		for other := range fn.All() {
			if other.Op() == ir.Set && other != h.store && !catalog.TextProperties[other.Name()] || other.Op() == ir.Call && other.Has(ir.Unused) && other.B().Valid() {
				return false
			}
		}
	}
	return true
}
