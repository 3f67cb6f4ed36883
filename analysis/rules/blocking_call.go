package rules

import (
	"slices"
	"time"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name:     "blocking-call",
		Severity: Warning,
		Summary:  "a synchronous call is reached from a request handler, an event handler or a repeating timer",
		function: checkBlockingCalls,
		call:     checkImportedHandlers,
	})
}

// checkBlockingCalls reports each call in a handler's own code that leads to a blocking API.
func checkBlockingCalls(p *pass, fn *ir.Func) {
	if !p.MayBeHandlerCode(fn) || !p.Effects(fn).Has(flow.Blocks) {
		return
	}
	handler, path := p.ReachedFrom(fn)
	if handler.Kind == handlers.NoHandler || !isHandlersOwnCode(p, fn, path) {
		return
	}
	isExempt := func(call *flow.Call) bool { return isHarmlessBlock(p, call) }
	if isInTest(fn) || slices.ContainsFunc(path, func(site ir.Node) bool { return isExempt(p.CallAt(site)) }) {
		return
	}
	calls := p.Calls(fn)
	for i := range calls {
		chain := p.Chain(&calls[i], flow.Blocks, isExempt)
		// A callback that is written in place has its own finding.
		if chain == nil || len(chain) > 1 && chain[1].Node.Fn.Site.User() == chain[0].Node {
			continue
		}
		if isBriefChore(p, handler, chain[len(chain)-1].API) || p.MayRunOffMainThread(calls[i].Node) {
			continue
		}
		finding := reportBlocking(p, chain[0].Node, handler, chain)
		if last := chain[len(chain)-1]; last.Node.Fn.File == p.file && (len(chain) == 1 && (fn.Async || fn == handler.Func) || isAwaitedThroughout(chain)) {
			finding.offer(p.fix.AwaitTwin(last)...)
		}
	}
}

// isAwaitedThroughout reports whether each call on the way to a blocking one waits for the async function that it enters.
func isAwaitedThroughout(chain []*flow.Call) bool {
	for i, link := range chain[1:] {
		if taker := chain[i].Node.User().Op(); !link.Node.Fn.Async || taker != ir.Await && taker != ir.Return {
			return false
		}
	}
	return len(chain) > 1
}

// isHandlersOwnCode is false for a helper that the handler calls, since that call has the finding. It is true
// for the handler, for what it defers, and for the callbacks that are written inside these.
func isHandlersOwnCode(p *pass, fn *ir.Func, path []ir.Node) bool {
	for _, site := range slices.Backward(path) {
		switch {
		case slices.ContainsFunc(p.Runs(fn), func(run flow.Run) bool { return run.Site == site && run.When.Later() }):
			return true
		case fn.Site.User() != site || !slices.Contains(p.Entered(p.CallAt(site)), fn):
			return false
		}
		fn = site.Fn
	}
	return true
}

// isHarmlessBlock is true of a call that is made only once, or as the last act of the program or of its interval.
func isHarmlessBlock(p *pass, call *flow.Call) bool {
	fn := call.Node.Fn
	endsProgram := func(other flow.Call) bool {
		return other.Role() == catalog.Exit && call.Node.Dominates(other.Node) &&
			len(flow.Guards(other.Node, nil)) <= len(flow.Guards(call.Node, nil))
	}
	endsInterval := func(other flow.Call) bool {
		return other.Role() == catalog.Cancel && other.Node.Block() == call.Node.Block()
	}
	return p.DoneOnce(call) ||
		p.Effects(fn).Has(flow.ExitsProcess) && slices.ContainsFunc(p.Calls(fn), endsProgram) ||
		p.HandlerOf(fn).Kind == handlers.RepeatingTimer && slices.ContainsFunc(p.Calls(fn), endsInterval)
}

// isBriefChore is true of a quick file operation in an interval that fires at most twice a day, or that only polls
// until it clears itself.
func isBriefChore(p *pass, handler handlers.Handler, api *catalog.API) bool {
	timer := p.CallAt(handler.Site)
	if handler.Kind != handlers.RepeatingTimer || api.Cost > time.Millisecond || timer.API == nil {
		return false
	}
	ms, _ := p.Number(timer.Arg(timer.API.Delay.Index(timer.ArgCount())), nil)
	return ms >= float64((12*time.Hour).Milliseconds()) ||
		slices.ContainsFunc(p.Calls(handler.Func), func(call flow.Call) bool { return call.Role() == catalog.Cancel })
}

// isInTest is true inside `test('…', () => …)` and its like, whose servers have no other client.
func isInTest(fn *ir.Func) bool {
	for ; fn.Parent != nil; fn = fn.Parent {
		if call := fn.Site.User(); call.Op() == ir.Call && catalog.TestFunctions[flow.CalleeName(call)] {
			return true
		}
	}
	return false
}

// checkImportedHandlers covers a function that nothing in its own file shows to be a handler.
func checkImportedHandlers(p *pass, n ir.Node) {
	call := p.CallAt(n)
	if call.API == nil || !call.API.Repeats || !call.API.When.Later() {
		return
	}
	for index := range call.ArgCount() {
		fn := p.ValueOf(call.Arg(index)).Func()
		if wrapper := p.CallAt(call.Arg(index)); wrapper != nil && call.Role() == catalog.Route && wrapper.ArgCount() == 1 {
			if wrapped := p.ValueOf(wrapper.Arg(0)).Func(); wrapped != nil && !flow.AllNow(p.ArgumentRuns(wrapper, 0)) {
				fn = wrapped
			}
		}
		if fn == nil || fn.File == p.file || !p.Effects(fn).Has(flow.Blocks) || p.HandlerOf(fn).Kind != handlers.NoHandler {
			continue
		}
		run := p.ArgumentRuns(call, index)[0]
		handler := handlers.Handler{Kind: p.KindOfRun(run), Func: fn, Site: n, Event: run.Event, Configured: call.API.Configured}
		if handler.Kind == handlers.NoHandler || p.MayRunOffMainThread(n) {
			continue
		}
		calls := p.Calls(fn)
		for i := range calls {
			if chain := p.Chain(&calls[i], flow.Blocks, func(call *flow.Call) bool { return isHarmlessBlock(p, call) }); chain != nil {
				reportBlocking(p, call.Arg(index), handler, chain)
				break
			}
		}
	}
}

func reportBlocking(p *pass, at ir.Node, handler handlers.Handler, chain []*flow.Call) *Finding {
	last := chain[len(chain)-1]
	subject, advice := "`"+last.API.ShortName()+"`", "Move the work off the main thread, or do it once at start-up."
	if last.API.Twin != "" {
		advice = "Use `" + last.API.Twin + "` instead."
	}
	if last.Role() == catalog.Open {
		subject, advice = "A synchronous `XMLHttpRequest`", "Use `fetch` instead."
	}
	if at != last.Node {
		subject += ", which " + quote(at) + " reaches,"
	}
	harm := map[handlers.HandlerKind]string{
		handlers.RequestHandler: "in a request handler: every other client waits",
		handlers.EventHandler:   "in an event handler: the page is frozen",
		handlers.RepeatingTimer: "in a repeating timer: each time, all other work waits",
	}[handler.Kind]
	if handler.Configured {
		harm = "in a handler: all other work waits"
	}
	finding := p.report(at.Span(), "%s blocks the event loop %s until it returns. %s", subject, harm, advice)
	finding.relateHandler(handler)
	for _, link := range chain {
		switch {
		case link.Node == at:
		case link == last:
			finding.relate(link.Node, "%s blocks here", quote(link.Node))
		default:
			finding.relate(link.Node, "through %s", quote(link.Node))
		}
	}
	return finding
}
