package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// MayReject reports whether the promise that a call gives is seen to have a way to fail: I/O, a throw, a call of reject,
// or an await of something that is not visible, where no catch covers it.
func (p *Program) MayReject(call *Call) bool {
	q := p.ask()
	defer q.done()
	return q.mayReject(call, maxHops)
}

func (q *query) mayReject(call *Call, depth int) bool {
	switch api := call.API; {
	case call.Promisified, api == nil && call.Func == nil:
		return true
	case depth == 0:
		return false
	case api == nil:
		return q.failsInside(call.Func, depth-1)
	case api.Role == catalog.NewPromise:
		executor := q.value(call.Arg(0)).Func()
		return executor != nil && (q.effects(executor).Has(Throws) ||
			len(executor.Params) > 1 && executor.Params[1].Var != nil && len(executor.Params[1].Var.Loads) > 0)
	case api.Role == catalog.Then && call.ArgCount() == 1, api.Role == catalog.Finally:
		callback := q.value(call.Arg(0)).Func()
		return q.valueMayReject(call.Receiver(), depth) || callback != nil && q.failsInside(callback, depth-1)
	case api.Role == catalog.Combine:
		return catalog.FailsWithAny(api)
	default:
		return api.Role == catalog.Reject || api.Promise && api.Role == catalog.Plain && (api.Settles == catalog.IO || api.Settles == catalog.Unknown)
	}
}

func (q *query) valueMayReject(n ir.Node, depth int) bool {
	if made := q.value(n); made.Kind == Promise && !n.Op().IsCall() {
		n = made.Node
	}
	return n.Op().IsCall() && q.mayReject(q.callAt(n), depth)
}

func (q *query) failsInside(fn *ir.Func, depth int) bool {
	if fn.Async && q.effects(fn).Has(Throws) {
		return true
	}
	return slices.ContainsFunc(slices.Collect(fn.All()), func(n ir.Node) bool {
		switch n.Op() {
		case ir.Await:
			return !Caught(n) && q.valueMayReject(n.A(), depth)
		case ir.Return:
			return (q.value(n.A()).Kind == Promise || !fn.Async && DeclaresPromise(fn)) && q.valueMayReject(n.A(), depth)
		default:
			return false
		}
	})
}
