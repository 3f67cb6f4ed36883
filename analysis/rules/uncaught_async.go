package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "uncaught-async", Severity: Warning, function: checkUncaughtAsync,
		Supersedes: []string{"dropped-promise", "catch-too-late", "never-settles"},
		Summary:    "a try cannot catch the failure that it was written for",
	})
}

func checkUncaughtAsync(p *pass, fn *ir.Func) {
	if len(fn.Tries) == 0 {
		return
	}
	calls := p.Calls(fn)
	for i := range calls {
		call := &calls[i]
		if try := catchAround(call.Node); try != nil && !p.checkEscapingPromise(call, try) && !p.checkLateThrows(call, try) {
			p.checkIgnoredFailure(call, try)
		}
	}
}

// catchAround is the innermost try whose catch covers n, or nil.
func catchAround(n ir.Node) *ir.Try {
	for i, try := range slices.Backward(n.Fn.Tries) {
		if try.Body.Contains(n.V) && try.Catch.End > try.Catch.Start {
			return &n.Fn.Tries[i]
		}
	}
	return nil
}

// checkEscapingPromise reports a promise that can reject and leaves the try unawaited.
func (p *pass) checkEscapingPromise(call *flow.Call, try *ir.Try) bool {
	if !p.isPlainPromise(call) || call.Role() >= catalog.Then && call.Role() <= catalog.Finally {
		return false
	}
	end, isHandled := p.ChainEnd(call.Node)
	if isHandled || end.Has(ir.Voided) || !p.MayReject(call) {
		return false
	}
	var how string
	escape := p.escapeOf(end, try)
	switch {
	case end.Has(ir.Unused) && (!p.guardsMore(try, call.Node, end) || p.rejectsOnPurpose(call)):
		how = "is not awaited"
	case escape == ir.Return && !p.guardsMore(try, call.Node, end) && !p.catchRejects(call.Node.Fn, try):
		how = "is returned without `await`"
	case escape == ir.Await && !p.guardsMore(try, call.Node, end):
		how = "is awaited only after the `try`"
	default:
		return false
	}
	finding := p.report(call.Node.Span(), "%s %s, so the `catch` on line %d never sees it fail. Add `await`.",
		quote(call.Node), how, call.Node.Fn.Node(try.Catch.Start).Line())
	if escape != ir.Await {
		finding.offer(p.fix.AwaitInTry(end, try)...)
	}
	return true
}

// escapeOf is Return where a promise is returned as it is, and Await where it is only awaited outside the try.
func (p *pass) escapeOf(promise ir.Node, try *ir.Try) ir.Op {
	if promise.Has(ir.Unused) {
		return ir.Invalid
	}
	uses := []ir.Node{promise}
	if v := promise.User().Var(); v != nil {
		uses = v.Loads
	}
	if len(uses) != 1 || uses[0].Fn != promise.Fn {
		return ir.Invalid
	}
	user := uses[0].User()
	for user.Op() == ir.Phi { // through a finally block
		user = user.User()
	}
	if user.Op() == ir.Return || user.Op() == ir.Await && !flow.Caught(user) && !try.Body.Contains(user.V) {
		return user.Op()
	}
	return ir.Invalid
}

// guardsMore reports whether something else in the try, outside the instructions from..to, can fail while it runs.
func (p *pass) guardsMore(try *ir.Try, from, to ir.Node) bool {
	for n := range from.Fn.Nodes(try.Body) {
		if n.V >= from.V && n.V <= to.V {
			continue
		}
		if call := p.CallAt(n); n.Op() == ir.Await || n.Op() == ir.Throw && !n.Has(ir.Implicit) || call != nil && p.mayThrow(call) {
			return true
		}
	}
	call := p.CallAt(from)
	return call != nil && call.Func != nil && !call.Func.Async && p.Effects(call.Func).Has(flow.Throws)
}

func (p *pass) mayThrow(call *flow.Call) bool {
	if p.isPlainPromise(call) || naming.Reporter.Matches(chainOwner(call.Node)) {
		return false
	}
	return call.API != nil && (call.API.Has(catalog.ThrowsOnBadInput) || call.API.Role == catalog.Require) ||
		p.CallEffects(call).Has(flow.Throws|flow.CallsUnknown|flow.Blocks|flow.Emits) || p.callsParser(call)
}

// chainOwner is the name that a chain of calls starts with: "a" for `a.b().c()`.
func chainOwner(call ir.Node) string {
	for call.B().Op() == ir.Call {
		call = call.B()
	}
	return flow.NameOf(flow.RootOf(call.A()))
}

func (p *pass) callsParser(call *flow.Call) bool {
	return call.Func != nil && slices.ContainsFunc(p.Calls(call.Func), func(inner flow.Call) bool {
		return inner.API.Has(catalog.ThrowsOnBadInput) && !flow.Caught(inner.Node)
	})
}

// rejectsOnPurpose reports whether an async function of the project has a throw statement that rejects its promise.
func (p *pass) rejectsOnPurpose(call *flow.Call) bool {
	return call.Func != nil && call.Func.Async && p.Effects(call.Func).Has(flow.Throws)
}

// catchRejects recognises `catch (error) { return Promise.reject(error) }`, which only turns a throw into a rejection.
func (p *pass) catchRejects(fn *ir.Func, try *ir.Try) bool {
	return slices.ContainsFunc(p.Calls(fn), func(call flow.Call) bool {
		return try.Catch.Contains(call.Node.V) && call.Role() == catalog.Reject && !fn.Async
	})
}

// checkLateThrows reports a throw in a callback that a call in the try schedules.
func (p *pass) checkLateThrows(call *flow.Call, try *ir.Try) bool {
	for _, failure := range p.lateFailures(call, maxNestedCallbacks) {
		// A failure that is not written out counts only where the try has nothing else to guard.
		if failure.Op() != ir.Throw && p.guardsMore(try, call.Node, call.Node) {
			continue
		}
		catch := call.Node.Fn.Node(try.Catch.Start)
		p.report(failure.Span(), "This throws in a callback that runs after the `try` has ended, so the `catch` on line %d never sees it. "+
			"Handle it in the callback, or await a promise.", catch.Line()).relate(catch, "this has ended by then")
		return true
	}
	return false
}

// checkIgnoredFailure reports I/O that tells of its failure by an argument or an event that nothing looks at,
// in a try that guards nothing else.
func (p *pass) checkIgnoredFailure(call *flow.Call, try *ir.Try) {
	api, way := call.API, ""
	switch {
	case api == nil || api.ByName() || call.Promisified || !call.Node.Has(ir.Unused) && !api.Has(catalog.FailsByEvent):
	case api.Has(catalog.FailsByEvent):
		if !p.listensForErrors() && !p.escapes(call.Node) {
			way = "as an `error` event"
		}
	case api.When == catalog.IO && !api.Repeats && api.Returns == "" && !api.Has(catalog.ResultFirst) && api.CanFail(0):
		callback := p.ValueOf(callbackOf(call)).Func()
		if callback != nil && len(callback.Params) > 0 && callback.Params[0].Var != nil && len(callback.Params[0].Var.Loads) == 0 {
			way = "as its callback's first argument"
		}
	}
	// An empty catch shows that the failure is of no interest.
	hasReaction := slices.ContainsFunc(p.Calls(call.Node.Fn), func(other flow.Call) bool { return try.Catch.Contains(other.Node.V) })
	if way != "" && hasReaction && !p.guardsMore(try, call.Node, p.lastInChain(call.Node)) {
		p.report(call.Node.A().Span(), "%s fails later, %s, so the `catch` on line %d never sees it. Handle it there.",
			quote(call.Node.A()), way, call.Node.Fn.Node(try.Catch.Start).Line())
	}
}

func (p *pass) listensForErrors() bool {
	return slices.ContainsFunc(p.file.Funcs, func(fn *ir.Func) bool {
		return slices.ContainsFunc(p.Calls(fn), func(call flow.Call) bool {
			return call.Role() == catalog.Listen && p.EventOf(&call) == catalog.ErrorEvent
		})
	})
}

// escapes reports whether what a call makes is kept or handed on, so that other code may listen to it.
func (p *pass) escapes(n ir.Node) bool { return !p.lastInChain(n).Has(ir.Unused) }

func (p *pass) lastInChain(n ir.Node) ir.Node {
	for next := p.CallAt(flow.MethodCallOn(n)); next != nil; next = p.CallAt(flow.MethodCallOn(n)) {
		n = next.Node
	}
	return n
}

const maxNestedCallbacks = 3

// lateFailures lists what throws in the callbacks that a call defers, where nothing else would get the exception.
func (p *pass) lateFailures(call *flow.Call, depth int) (failures []ir.Node) {
	if depth == 0 {
		return nil
	}
	for index := range call.ArgCount() {
		callback := p.ValueOf(call.Arg(index)).Func()
		if callback == nil || callback.File != p.file {
			continue
		}
		runs := p.ArgumentRuns(call, index)
		isLate := flow.AllLater(runs) && !slices.ContainsFunc(runs, func(run flow.Run) bool { return !p.escapesTry(run, call) })
		if isLate {
			failures = append(failures, p.failuresIn(callback)...)
		}
		if isLate || flow.AllNow(runs) {
			calls := p.Calls(callback)
			for i := range calls {
				failures = append(failures, p.lateFailures(&calls[i], depth-1)...)
			}
		}
	}
	return failures
}

// escapesTry is false where a callback's exception becomes a rejection that is handled, or an emit in the try may run it.
func (p *pass) escapesTry(run flow.Run, call *flow.Call) bool {
	switch {
	case run.When == catalog.Request, run.Origin.Op() == ir.Await:
		return false
	case run.API != nil && run.API.Promise:
		end, isHandled := p.ChainEnd(call.Node)
		return !isHandled && end.Has(ir.Unused) && call.Func == nil
	case run.When == catalog.Listener:
		return !p.Effects(call.Node.Fn).Has(flow.Emits) && (catalog.ArrivalEvents[run.Event] || run.Event == catalog.ErrorEvent)
	default:
		return call.Func == nil || run.Origin.Fn == call.Func && !hasTry(call.Func)
	}
}

// hasTry reports whether a wrapper, or a function inside it, may catch what its callback throws.
func hasTry(outer *ir.Func) bool {
	return slices.ContainsFunc(outer.File.Funcs[outer.Index:], func(fn *ir.Func) bool { return len(fn.Tries) > 0 && fn.Within(outer) })
}

func (p *pass) failuresIn(callback *ir.Func) (failures []ir.Node) {
	for n := range callback.All() {
		call := p.CallAt(n)
		throws := n.Op() == ir.Throw && !n.Has(ir.Implicit) ||
			call != nil && (call.API.Has(catalog.ThrowsOnBadInput) || p.CallEffects(call).Has(flow.Throws))
		if throws && !flow.Caught(n) {
			failures = append(failures, n)
		}
	}
	// A throw statement says most.
	slices.SortStableFunc(failures, func(a, b ir.Node) int { return int(b.Op()) - int(a.Op()) })
	return failures
}
