package timers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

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
	lastsForEver := p.isClearedOnlyOnError(h) && !h.clearsItself && h.isLocal(n.Fn) && !p.IsGuarded(n)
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

// isClearedOnlyOnError is true where nothing clears a timer, or only a listener for errors, which a normal end never runs.
func (p Timers) isClearedOnlyOnError(h handle) bool {
	return !slices.ContainsFunc(h.clears, func(read ir.Node) bool {
		runs := p.Runs(read.Fn)
		return len(runs) != 1 || runs[0].Event != catalog.ErrorEvent
	})
}
