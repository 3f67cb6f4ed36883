package flow

import (
	"math"
	"slices"
	"time"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// judgeSpin says whether a round only passes the time. known has the inputs of all its tests.
func (q *query) judgeSpin(r *round, known *inputs) Verdict {
	if known.varies && len(r.tests) != 2 { // the clock, and a cap on the turns
		return Verdict{}
	}
	var clock ir.Node
	for _, test := range r.tests {
		// `while (Date.now() === start)` waits for less than one tick, to measure the clock.
		if in := q.inputsOf(r, test); !in.varies && len(in.clocks) > 0 && !test.A().Operator().IsEquality() {
			clock = in.clocks[0]
		}
	}
	if !clock.Valid() || q.doesWork(r, known.varies) {
		return Verdict{}
	}
	return Verdict{Ending: OnClock, Subject: clock}
}

// doesWork reports whether a round leaves anything behind but the time and a count of its own turns.
func (q *query) doesWork(r *round, hasOtherTests bool) bool {
	c := q.changesOf(r)
	if c.hidden || len(c.sets) > 0 || len(c.mutated) > 0 ||
		slices.ContainsFunc(c.unseen, func(call *Call) bool { return !q.inputsOf(r).readsClock(call.Node) }) {
		return true
	}
	// Running a function of the project for a while is a benchmark, unless that function reads the clock.
	if slices.ContainsFunc(c.entered, func(fn *ir.Func) bool { return !q.effects(fn).Has(ReadsClock) }) {
		return true
	}
	for n := range r.nodes() {
		if n.Op().IsCall() && q.callEffects(q.callAt(n)).Has(Schedules) {
			return true
		}
		// Beside the clock, a test may only cap the turns: `for (let i = 0; i < 1e7; i++) if (late()) break`.
		if hasOtherTests && (n.Op() == ir.Done || n.Op() == ir.Get && n.C().Valid() || n.Op().IsCall() && !q.inputsOf(r).readsClock(n)) {
			return true
		}
	}
	return slices.ContainsFunc(c.stores, func(store ir.Node) bool {
		isKept := slices.ContainsFunc(store.Var().Loads, func(load ir.Node) bool { return !r.contains(load) })
		isCount := store.A().Operator() == ir.Increment && len(c.stores) == 1 && len(Guards(store, store.Fn.LoopOf(store.V))) <= len(r.tests)
		return isKept && !isCount && !q.inputsOf(r).readsClock(store.A())
	})
}

// timeSum is a sum of clock readings and a constant, in milliseconds.
type timeSum struct {
	now, before float64 // how often it has a reading in the loop, and one taken before it
	constant    float64
}

func (a timeSum) plus(b timeSum, sign float64) timeSum {
	return timeSum{a.now + sign*b.now, a.before + sign*b.before, a.constant + sign*b.constant}
}

// SpinTime is how long a loop that ends OnClock runs, counted from the clock reading before it.
// via is a call of its function, or nil. It is false where the time is not a constant.
func (p *Program) SpinTime(loop *Loop, via *Call) (time.Duration, bool) {
	q := p.ask()
	defer q.done()
	for _, test := range iteration(loop.Fn, loop.Loop).tests {
		comparison := test.A()
		if !comparison.Operator().IsComparison() {
			continue
		}
		sum := q.timeSum(comparison.A(), loop, via, maxAliases).plus(q.timeSum(comparison.B(), loop, via, maxAliases), -1)
		if ms := -sum.constant / sum.now; sum.now == -sum.before && ms > 0 && ms < float64(math.MaxInt32) {
			return time.Duration(ms * float64(time.Millisecond)), true
		}
	}
	return 0, false
}

func (q *query) timeSum(n ir.Node, loop *Loop, via *Call, depth int) timeSum {
	unknown := timeSum{constant: math.NaN()}
	if number, ok := q.Number(n, via); ok {
		return timeSum{constant: number}
	}
	if depth == 0 {
		return unknown
	}
	of := func(n ir.Node) timeSum { return q.timeSum(n, loop, via, depth-1) }
	switch call, v := q.callAt(n), n.Var(); {
	case n.Operator() == ir.Add && n.Op() == ir.Binary:
		return of(n.A()).plus(of(n.B()), 1)
	case n.Operator() == ir.Subtract && n.Op() == ir.Binary:
		return of(n.A()).plus(of(n.B()), -1)
	case n.Operator() == ir.Plus && n.Op() == ir.Unary:
		return of(n.A())
	case v != nil && len(v.Stores) > 0:
		last := v.Stores[len(v.Stores)-1]
		if len(v.Stores) == 1 || last.Fn == loop.Fn && loop.Contains(last.V) {
			return of(last.A())
		}
	case call == nil || call.API == nil:
	case catalog.GivesTimeOfReceiver(call.API):
		return of(call.Receiver())
	case !q.ownEffects(call).Has(ReadsClock) || !catalog.CountsMilliseconds(call.API):
	case n.Fn == loop.Fn && loop.Contains(n.V):
		return timeSum{now: 1}
	default:
		return timeSum{before: 1}
	}
	return unknown
}

// CountsMilliseconds reports whether a loop that ends OnClock compares times in milliseconds.
func (p *Program) CountsMilliseconds(loop *Loop) bool {
	elapsed := loop.Fn.Node(loop.Test.End - 1).A().A()
	if elapsed.Operator() == ir.Subtract {
		elapsed = elapsed.A()
	}
	if call := p.CallAt(elapsed); call != nil && call.API != nil && catalog.GivesTimeOfReceiver(call.API) {
		elapsed = call.Receiver()
	}
	return elapsed == loop.Subject && catalog.CountsMilliseconds(p.CallAt(elapsed).API)
}
