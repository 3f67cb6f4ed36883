package promises

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// isEager reports whether a call is known to give a promise whose work has begun.
func (p Promises) isEager(call *flow.Call) bool {
	return p.PromiseOf(call).Kind == catalog.NativePromise
}

// isVisible reports whether the callee's code or row says what a call gives.
func isVisible(call *flow.Call) bool {
	return call.Func != nil || call.API != nil && !call.API.ByName()
}

// givesPromise also believes what the rest of the package does with a callee that is not visible, such as
// `await pool.query(…)`. That may read other files, so ask it last.
func (p Promises) givesPromise(call *flow.Call) bool {
	if ownerName(call.Node) == catalog.CommandQueue {
		return false
	}
	for call.IsChained() && call.API.ByName() { // a then may be a library's own
		if call = p.CallAt(call.Receiver()); call == nil {
			return false
		}
	}
	switch kind := p.PromiseOf(call).Kind; {
	case kind == catalog.NativePromise, kind == catalog.LazyQuery:
		// An async function that never waits has done its work when it returns.
		return p.MayTakeTime(call.Node)
	case isVisible(call), kind != catalog.NoThenable, naming.Reporter.Matches(ownerName(call.Node)), isAssertion(call):
		return false
	}
	handling := p.handlingOf(call.Node)
	// Many a method gives a promise only where it gets no callback.
	if p.hasCallback(call) && !slices.ContainsFunc(handling.Waited, func(other ir.Node) bool { return p.hasCallback(p.CallAt(other)) }) {
		return false
	}
	return len(handling.Opened) == 0 && len(handling.Waited) > 0 && len(handling.Waited) >= len(handling.Dropped)
}

func (p Promises) hasCallback(call *flow.Call) bool {
	last := call.Arg(call.ArgCount() - 1)
	return last.Valid() && (p.ValueOf(last).Kind == flow.Function || naming.IsCallback(flow.NameOf(last)))
}

// handlingOf is what becomes of the results of the other calls that name their callee as this one does.
func (p Promises) handlingOf(call ir.Node) (handling flow.Handling) {
	v := call.A().Var()
	if v == nil {
		if flow.NameOf(call.B()) == "" && call.B().Op() != ir.This {
			return handling
		}
		return p.HandlingOf(call, true)
	}
	for _, load := range v.Loads {
		switch other := load.User(); {
		case other == call || other.Op() != ir.Call || other.A() != load:
		case other.Has(ir.Unused):
			handling.Dropped = append(handling.Dropped, other)
		case other.User().Op() == ir.Await:
			handling.Waited = append(handling.Waited, other)
		}
	}
	return handling
}

// awaitedTwin is a call of the same callee that n's own function awaits, where n is the only one that it drops.
func (p Promises) awaitedTwin(n ir.Node) (twin ir.Node) {
	calls := p.Calls(n.Fn)
	isTwin := func(other flow.Call) bool { return other.Node != n && flow.SameObject(other.Node.A(), n.A()) }
	if slices.ContainsFunc(calls, func(other flow.Call) bool { return other.Node.Has(ir.Unused) && isTwin(other) }) {
		return twin
	}
	if at := slices.IndexFunc(calls, func(other flow.Call) bool { return other.Node.User().Op() == ir.Await && isTwin(other) }); at >= 0 {
		twin = calls[at].Node
	}
	return twin
}
