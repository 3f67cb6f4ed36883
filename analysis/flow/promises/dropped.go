package promises

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Reason is why the work of a dropped promise had to be waited for.
type Reason uint8

// The reasons, each with what the By of its Need is.
const (
	NotNeeded  Reason = iota
	Pause             // all that it does is let time pass
	Assertion         // its failure is a test's verdict
	TestStep          // it prepares for a test, or for the checks that follow; the check, if any
	Commit            // it ends a transaction
	ReadsState        // what follows reads what it sets; that read or call
	SameData          // what follows works on the same file, rows or connection; that call
	Closes            // what follows closes what it uses; that call
	Replies           // what follows tells a client that it is done; that call
	Collected         // it is the last act of a callback whose result is waited for; the call that takes the callback
	Stores            // it writes stored data, and nothing sees it fail
	Prepares          // it makes ready what the rest of an async function uses
	Guarded           // a try was written for it alone
	Twin              // its function awaits the same callee elsewhere; that call
)

// Need shows why a dropped promise should have been awaited.
type Need struct {
	Reason Reason
	By     ir.Node
	// IsSlight is set where no more than a lost error message may come of it.
	IsSlight bool
}

// NeedOf says why the code after a call needs the promise that the call drops. Most dropped promises are work for the
// background, and have no Need.
func (p Promises) NeedOf(call *flow.Call) Need {
	n := call.Node
	if !n.Has(ir.Unused) || n.Has(ir.Voided|ir.Implicit) {
		return Need{}
	}
	if isVisible(call) && !p.givesPromise(call) && !isAssertion(call) {
		return Need{}
	}
	need := p.needOf(call)
	if need.Reason == NotNeeded || isExcused(n) || !p.isAsyncAssertion(call) && !p.givesPromise(call) {
		return Need{}
	}
	return need
}

// needOf takes it that the call gives a promise.
func (p Promises) needOf(call *flow.Call) Need {
	n := call.Node
	switch {
	case p.isAsyncAssertion(call):
		return Need{Reason: Assertion}
	case isVisible(call) && p.isPause(call) && !isLastAct(n):
		return Need{Reason: Pause}
	case flow.TestOf(n.Fn) == n.Fn:
		return p.needInTest(call)
	case call.IsChained(): // its author has said what comes after it
		return Need{}
	case naming.Commit.Matches(flow.CalleeName(n)) && call.ArgCount() == 0, naming.IsEndingSQL(textOf(call.Arg(0))):
		return Need{Reason: Commit}
	}
	if taker := p.waitsForResult(n); taker.Valid() {
		return Need{Reason: Collected, By: taker}
	}
	if read := p.readerOfResult(call); read.Valid() {
		return Need{Reason: ReadsState, By: read}
	}
	// Only a guess would make a promise of what a function that never awaits calls.
	if isAside(n) || !n.Fn.Async && !p.isEager(call) {
		return Need{}
	}
	return p.needOfEffect(call)
}

// isExcused reports whether a comment on the call's line, or just above it, says that it is dropped on purpose.
func isExcused(n ir.Node) bool {
	file, line := n.Fn.File, n.Line()-1
	for above := line; above >= 0; above-- {
		text := file.Source(file.Lines.Span(above))
		// A line that logs the act may stand between the comment and the call.
		if start := strings.TrimSpace(text); above < line-1 && !strings.HasPrefix(start, "/") && !strings.HasPrefix(start, "*") {
			break
		}
		if naming.SaysUnawaited(text) {
			return true
		}
	}
	return false
}

// isPause recognises `sleep(100)`, where the function does nothing but set a timer.
func (p Promises) isPause(call *flow.Call) bool {
	if call.IsChained() || p.SettlementOf(call.Node).When != catalog.Timer {
		return false
	}
	fn := call.Func
	if call.Role() == catalog.NewPromise {
		fn = call.Arg(0).Func()
	}
	if fn == nil {
		return true
	}
	for _, inner := range flow.Nested(fn) {
		if slices.ContainsFunc(inner.Code, func(in ir.Instr) bool { return in.Op == ir.Set || in.Op == ir.Store }) {
			return false
		}
	}
	return !p.HasCall(fn, func(inner *flow.Call) bool {
		isResolve := inner.Callee == flow.Parameter && inner.Node.A().Var() != nil && inner.Node.A().Var().Owner != call.Func
		return !isResolve && inner.Role() != catalog.NewPromise && (inner.API == nil || inner.API.Delay == 0)
	})
}

// waitsForResult finds the `map` under Promise.all, or the `then` with more to follow, whose callback ends with n but
// does not return it.
func (p Promises) waitsForResult(n ir.Node) ir.Node {
	taker := p.CallAt(flow.EnclosingCall(n.Fn))
	if taker == nil || taker.API == nil || !isLastAct(n) || flow.HasAwait(n.Fn.Code) {
		return ir.Node{}
	}
	uses := []ir.Node{taker.Node}
	if v := taker.Node.User().Var(); v != nil {
		uses = v.Loads
	}
	for _, use := range uses {
		combine, next := p.CallAt(use.User()), p.CallAt(flow.MethodCallOn(use))
		if taker.API.Results == catalog.Collected && combine != nil && combine.Role() == catalog.Combine ||
			taker.Role() == catalog.Then && next != nil && next.Role() == catalog.Then && len(p.Calls(n.Fn)) <= 2 && !isAside(n) {
			return taker.Node
		}
	}
	return ir.Node{}
}

// isLastAct reports whether nothing is called after n, and no value is returned.
func isLastAct(n ir.Node) bool {
	isLast := true
	n.Walk(func(next ir.Node) bool {
		isLast = isLast && !next.Op().IsCall() && !next.Op().Suspends() && (next.Op() != ir.Return || next.A().Op() == ir.Undefined)
		return isLast
	})
	return isLast
}

func isAside(call ir.Node) bool {
	return naming.Aside.Matches(flow.CalleeName(call)) || naming.Aside.Matches(flow.NameOf(call.B()))
}

// ownerName is the name that a chain of calls starts with: "res" for `res.status(200).json(…)`.
func ownerName(call ir.Node) string { return flow.NameOf(flow.RootOf(flow.ChainStart(call).A())) }

// textOf is the constant text that a value starts with, or "".
func textOf(n ir.Node) string {
	if n = flow.Definition(n); n.Op() == ir.Template {
		n = n.Arg(0)
	}
	if n.Op() != ir.String {
		return ""
	}
	return n.Name()
}

// storesData reports whether a call writes a file or a database, as far as its row, its SQL or its names show.
func (p Promises) storesData(call *flow.Call, depth int) bool {
	name := flow.CalleeName(call.Node)
	switch {
	case naming.IsChangingSQL(textOf(call.Arg(0))), naming.IsChangingSQL(textOf(call.Arg(1))):
		return true
	case call.API != nil && call.API.Has(catalog.WritesAnyFile):
		return call.API.Writes
	case call.Func != nil:
		return depth > 0 && p.HasCall(call.Func, func(inner *flow.Call) bool {
			return p.isWaitedCall(inner) && p.storesData(inner, depth-1) && len(flow.Guards(inner.Node, nil)) == 0
		}) && naming.Change.Matches(name)
	case naming.Storing.Matches(name):
		return true
	}
	owner := flow.ChainStart(call.Node).B()
	return naming.Change.Matches(name) && (call.API != nil && call.API.Writes || naming.IsStorage(flow.NameOf(owner)) || naming.IsStorage(flow.NameOf(owner.A())))
}

// maxLayers bounds the functions of the project that a write may be wrapped in.
const maxLayers = 3

// needOfEffect judges a call by what it does outside the program.
func (p Promises) needOfEffect(call *flow.Call) Need {
	n, name := call.Node, flow.CalleeName(call.Node)
	stores, prepares := p.storesData(call, maxLayers), naming.Preparation.Matches(name)
	for _, later := range following(n) {
		next := p.CallAt(later)
		switch {
		case next == nil:
		case naming.Ending.Matches(flow.CalleeName(later)) && !naming.Ending.Matches(name) && uses(call, next.Receiver()):
			return Need{Reason: Closes, By: later}
		case (stores || prepares || naming.Change.Matches(name)) && p.isWaitedCall(next) && p.sharesSubject(call, next):
			return Need{Reason: SameData, By: later}
		case stores && naming.IsReply(ownerName(later), flow.CalleeName(later)) && n.Dominates(later) && p.MayReject(call):
			return Need{Reason: Replies, By: later}
		}
	}
	// What is left is a fault only where the function could have waited, and the work does not see to its own failure.
	switch {
	case !n.Fn.Async || n.Fn.Parent == nil || !p.MayReject(call):
		return Need{}
	case stores && !p.isCallback(n.Fn):
		return Need{Reason: Stores, IsSlight: p.HostOfFile(n.Fn.File) == syntax.Browser}
	case !isLastAct(n) && naming.StartUp.Matches(n.Fn.Name) && (prepares || p.isStepOf(call)):
		return Need{Reason: Prepares}
	case !isVisible(call) && p.isAloneInTry(n):
		return Need{Reason: Guarded}
	}
	if twin := p.awaitedTwin(n); twin.Valid() {
		return Need{Reason: Twin, By: twin, IsSlight: true}
	}
	return Need{}
}

// isAloneInTry reports whether a try with a catch has no call but n, and those in its arguments.
func (p Promises) isAloneInTry(n ir.Node) bool {
	return slices.ContainsFunc(n.Fn.Tries, func(try ir.Try) bool {
		return try.Body.Contains(n.V) && try.Catch.End > try.Catch.Start && !slices.ContainsFunc(p.Calls(n.Fn), func(other flow.Call) bool {
			return try.Body.Contains(other.Node.V) && !n.Span().Covers(other.Node.Span())
		})
	})
}

// following lists the instructions that can run after n, short of going round a loop, in the order of the code.
func following(n ir.Node) (found []ir.Node) {
	const most = 400
	n.Walk(func(next ir.Node) bool {
		goesOn := next.V > n.V && len(found) < most
		if goesOn {
			found = append(found, next)
		}
		return goesOn
	})
	slices.SortFunc(found, func(a, b ir.Node) int { return int(a.V - b.V) })
	return found
}

// uses reports whether an object is a call's receiver, owns its receiver, or is one of its arguments.
func uses(call *flow.Call, object ir.Node) bool {
	if !flow.PlaceOf(object).Valid() {
		return false
	}
	for owner := flow.ChainStart(call.Node).B(); owner.Valid() && owner.Op() != ir.Call; owner = owner.A() {
		if flow.SameObject(owner, object) {
			return true
		}
	}
	for _, argument := range call.Node.Args() {
		if flow.SameObject(argument, object) {
			return true
		}
	}
	return false
}

// isWaitedCall reports whether a call's work is part of its function's own: it is awaited, or it blocks.
func (p Promises) isWaitedCall(call *flow.Call) bool {
	user := call.Node.User().Op()
	return user == ir.Await || call.API != nil && (call.API.Blocks || call.API.Has(catalog.FailsByEvent)) || user == ir.Return && p.isEager(call)
}

// sharesSubject reports whether two calls work on the same thing: a path, or else the object that they are methods of.
func (p Promises) sharesSubject(first, next *flow.Call) bool {
	if first.API != nil && first.API.Has(catalog.WritesAnyFile) {
		return sharesPath(first, next)
	}
	// `cache.set(a, …)` has nothing to do with `cache.get(b)`.
	subject := flow.ChainStart(first.Node).B()
	if !subject.Valid() || subject.Op() == ir.This || naming.Setter.Matches(flow.CalleeName(first.Node)) {
		return sharesPath(first, next)
	}
	return uses(next, subject)
}

// sharesPath reports whether the first argument of one call, or the second where that names a variable, is part of
// an argument of the other.
func sharesPath(first, next *flow.Call) bool {
	for index := range min(2, first.ArgCount()) {
		path := first.Arg(index)
		if index > 0 && (path.Var() == nil || first.API == nil || first.API.Has(catalog.WritesContents)) {
			break
		}
		for _, argument := range next.Node.Args() {
			if slices.ContainsFunc(flow.Ingredients(argument), func(part ir.Node) bool { return part.Source() == path.Source() }) {
				return true
			}
		}
	}
	return false
}

// isCallback reports whether fn is written for a caller that may well not wait for it.
func (p Promises) isCallback(fn *ir.Func) bool {
	return flow.EnclosingCall(fn).Valid() || p.HandlerOf(fn).Kind != handlers.NoHandler
}

// isStepOf reports whether a call's function awaits other calls on the same object, and has more to wait for.
func (p Promises) isStepOf(call *flow.Call) bool {
	n := call.Node
	return n.B().Op() != ir.This && flow.HasAwait(n.Fn.Code[n.V:]) && p.HostOfFile(n.Fn.File) != syntax.Browser &&
		slices.ContainsFunc(p.Calls(n.Fn), func(other flow.Call) bool {
			return other.Node.User().Op() == ir.Await && flow.SameObject(other.Node.B(), n.B())
		})
}
