package fixes

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/state"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// PassCallback mends `setTimeout(f(), ms)`, where n is the call that was meant to be a callback.
func (p Fixer) PassCallback(n ir.Node) []Fix {
	call, taker := p.CallAt(n), p.CallAt(n.User())
	if slices.ContainsFunc(flow.Parts(n), func(part ir.Node) bool { return part.Op().Suspends() }) {
		return nil
	}
	// What is no function lets a promise's value through, as in `load().then(log('loaded')).then(use)`.
	risk := riskIf(taker != nil && taker.Role() == catalog.Then && p.isValueRead(taker.Node), "the promise then gives the call's result")
	when := catalog.Event
	if taker != nil && taker.API != nil {
		when = taker.API.When
	}
	const wrap = "Wrap the call in a function"
	edits := []syntax.Edit{Insert(n.Span().Start, "() => ")}
	if when == catalog.Framework { // an effect may return only its clean-up
		edits = Wrap("() => { ", n, "; }")
	}
	switch callee := call.Func; {
	case len(n.List()) == 0 && n.A().Op() == ir.Load && callee != nil && callee.Length > 0 && p.isSteady(n): // it wants the event or the value
		return offer("Pass the function itself", risk, Replace(n.Fn.File, n.Span().Start, n.Span().End, n.A().Source()))
	case risk != NoRisk && p.givesNothing(call): // what reads the value would get undefined
		return nil
	case p.isSteady(n):
		return offer(wrap, risk, edits...)
	// A bound function also gets the arguments of whoever calls it, so there must be none, or no parameter for them.
	case when == catalog.Timer && taker.ArgCount() <= 2, when == catalog.Immediate && taker.ArgCount() == 1,
		when != catalog.Framework && callee != nil && takesAtMost(callee, call.ArgCount()):
		if bound := bindEdits(n); bound != nil {
			return append(offer("Bind the function to its arguments", risk, bound...), offer(wrap, readsLater, edits...)...)
		}
	}
	return offer(wrap, readsLater, edits...)
}

// givesNothing reports whether a call's result, once awaited, is seen to be undefined.
func (p Fixer) givesNothing(call *flow.Call) bool {
	return call != nil && (call.Role() == catalog.Print || call.Func != nil && p.Returns(call.Func).IsNullish() && p.Returns(call.Func).Node.Op() != ir.Null)
}

func takesAtMost(fn *ir.Func, count int) bool {
	return len(fn.Params) <= count && !slices.ContainsFunc(fn.Code, func(in ir.Instr) bool { return in.Op == ir.Arguments || in.Op == ir.Argument && in.Has(ir.Rest) })
}

// bindEdits turns `f(x)` into `f.bind(null, x)`, which reads x now and calls f later. It is nil where that is not simple.
func bindEdits(n ir.Node) []syntax.Edit {
	callee, receiver, code := n.A(), "null", codeOf(n)
	if owner := n.B(); owner.Op() == ir.Load || owner.Op() == ir.This {
		receiver = owner.Source()
	} else if callee.Op() != ir.Load {
		return nil
	}
	open := callee.Span().End
	if code.At(open) != '(' || n.Has(ir.Optional) || len(n.List()) == 0 {
		return nil
	}
	return []syntax.Edit{Replace(n.Fn.File, callee.Span().Start, open+1, callee.Source()+".bind("+receiver+", ")}
}

// isValueRead reports whether anything may look at what a promise is fulfilled with.
func (p Fixer) isValueRead(promise ir.Node) bool {
	next := p.CallAt(flow.MethodCallOn(promise))
	switch {
	case next == nil:
		return !promise.Has(ir.Unused) && (promise.User().Op() != ir.Await || !promise.User().Has(ir.Unused))
	case next.Role() != catalog.Then:
		return p.isValueRead(next.Node)
	default:
		callback := p.ValueOf(next.Arg(0))
		if callback.Func() == nil {
			// The same fault again lets the value through once more.
			return next.Arg(0).Op() != ir.Call || callback.Kind == flow.Function || p.isValueRead(next.Node)
		}
		return !takesAtMost(callback.Func(), 0)
	}
}

// isSteady reports whether a call has the same callee and arguments when it is made later.
func (p Fixer) isSteady(call ir.Node) bool {
	return !slices.ContainsFunc(flow.Parts(call), func(part ir.Node) bool {
		switch op := part.Op(); {
		case part == call:
			return false
		case op == ir.Load:
			return changes(part.Var())
		case op == ir.Get && part != call.A():
			// The object may be the host's or a caller's, as in `event.target.value`, unless it is seen to be made.
			kind := p.ValueOf(part.A()).Kind
			isOwn := kind == flow.Object || kind == flow.Instance || kind == flow.Module || kind == flow.Class
			isMethod := part.User().Op() == ir.Call && part.User().A() == part
			return !isMethod && (!isOwn || len(p.Writes(part)) > 1)
		case op.IsCall():
			return !isPure(p.CallAt(part))
		default:
			return op == ir.Store || op == ir.Set || op == ir.Spread
		}
	})
}

// changes reports whether a closure can see a variable take a new value. It cannot see the step of `for (let i…)`.
func changes(v *ir.Var) bool {
	values := 0
	for _, store := range v.Stores {
		loop := store.Fn.LoopOf(store.V)
		switch {
		case loop != nil && v.Kind == ir.Let && loop.Head.Covers(v.Span) && loop.Update.Contains(store.V):
		case loop != nil && (v.Kind == ir.Hoisted || store.Op() == ir.Store), store.Op() == ir.Store && store.Fn != v.Owner:
			return true
		default:
			values++
		}
	}
	return values > 1
}

// DeferEmit moves an emit to after the code that adds its listeners. Risk is what the rule knows of, if anything.
func (p Fixer) DeferEmit(emit state.EarlyEmit, emitter flow.Value, risk string) []Fix {
	n := emit.Emit.Node
	// In an async function, a tick may come before the caller has awaited the emitter. And a later emit gives no result.
	if n.Fn.Async || !n.Has(ir.Unused) && !n.Fn.Concise {
		return nil
	}
	file, scheduler := n.Fn.File, "queueMicrotask"
	if p.HostOf(emitter).Is(catalog.Lookup(catalog.EmitterInstance)) && !mayRunInBrowser(file) && !p.isShadowed(file, "process") {
		scheduler = "process.nextTick"
	} else if p.isShadowed(file, scheduler) {
		return nil
	}
	switch {
	case risk != NoRisk:
	case emit.Event == catalog.ErrorEvent:
		risk = "an error that nobody hears is then thrown outside the caller's try"
	case !p.isSteady(n):
		risk = readsLater
	}
	return offer("Emit it with "+scheduler, risk, Wrap(scheduler+"(() => ", n, ")")...)
}

func mayRunInBrowser(file *ir.File) bool {
	for name := range file.Globals {
		if catalog.HostOfGlobal(name) == syntax.Browser {
			return true
		}
	}
	return file.Kind != syntax.Plain
}
