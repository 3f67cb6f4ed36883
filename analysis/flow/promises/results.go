package promises

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/state"
	"github.com/runswhen/runswhen/analysis/ir"
)

// readerOfResult finds what reads, after a call, a variable or a property that the callee sets only once it has waited:
// `this.reload(); this.paint()`. It is the read itself, or the call that has it inside.
func (p Promises) readerOfResult(call *flow.Call) ir.Node {
	if call.Func == nil {
		return ir.Node{}
	}
	results := p.resultsOf(call.Func)
	if len(results) == 0 {
		return ir.Node{}
	}
	for _, later := range following(call.Node) {
		if later.Op().Suspends() && p.SettlementOf(later.A()).When.TurnsLoop() && p.CallAt(later.A()) != nil && p.isPause(p.CallAt(later.A())) {
			break // its author gives it time
		}
		if p.readsResult(later, call, results) {
			return later
		}
		next := p.CallAt(later)
		if next == nil || next.Func == nil || next.Func == call.Func || next.Node.B().Valid() && !flow.SameObject(next.Node.B(), call.Node.B()) {
			continue
		}
		// `load(); render()` draws a first, empty picture where load calls render too.
		if p.HasCall(call.Func, func(inner *flow.Call) bool { return inner.Func == next.Func }) {
			continue
		}
		for n := range next.Func.All() {
			if n.Op().Suspends() {
				break
			}
			if p.readsResult(n, call, results) {
				return later
			}
		}
	}
	return ir.Node{}
}

// resultsOf lists the writes by which an async function leaves what it has waited for in a place that outlives it.
func (p Promises) resultsOf(fn *ir.Func) (writes []ir.Node) {
	for n := range fn.All() {
		if n.Op() != ir.Set && n.Op() != ir.Store || n.Has(ir.Update) {
			continue
		}
		value := n.B()
		if n.Op() == ir.Store {
			value = n.A()
		}
		if _, isShared := p.WrittenPlace(fn, n); isShared && !n.C().Valid() &&
			slices.ContainsFunc(flow.Ingredients(value), func(part ir.Node) bool { return part.Op() == ir.Await }) {
			writes = append(writes, n)
		}
	}
	return writes
}

// readsResult reports whether n uses the value of a place that one of the writes sets.
func (p Promises) readsResult(n ir.Node, call *flow.Call, writes []ir.Node) bool {
	if n.Op() != ir.Load && n.Op() != ir.Get {
		return false
	}
	isSame := func(write ir.Node) bool {
		return flow.SameObject(write, n) ||
			n.Op() == ir.Get && write.A().Op() == ir.This && write.Name() == n.Name() && flow.SameObject(n.A(), call.Node.B())
	}
	if !slices.ContainsFunc(writes, isSame) {
		return false
	}
	// Code that tests for the value is ready to do without it, and a cache gives its old value while it is refreshed.
	isTested := func(read ir.Node) bool { return read.Fn == n.Fn && p.UseOf(read) == state.Tested }
	return !slices.ContainsFunc(p.Reads(n), isTested) && (p.UseOf(n) != state.Returned || len(flow.Guards(call.Node, nil)) == 0)
}
