package flow

import (
	"math"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// counter is a variable that moves by a fixed step in each iteration, and alone decides when its loop ends.
type counter struct {
	store        ir.Node
	start, bound ir.Node     // start is the zero Node where it is not known
	while        ir.Operator // the loop goes on while `counter while bound` holds
	step         float64
}

var (
	mirrored = map[ir.Operator]ir.Operator{
		ir.Less: ir.Greater, ir.LessEqual: ir.GreaterEqual, ir.Greater: ir.Less, ir.GreaterEqual: ir.LessEqual,
		ir.StrictNotEqual: ir.StrictNotEqual, ir.LooseNotEqual: ir.StrictNotEqual,
		ir.StrictEqual: ir.StrictEqual, ir.LooseEqual: ir.StrictEqual,
	}
	negated = map[ir.Operator]ir.Operator{
		ir.Less: ir.GreaterEqual, ir.LessEqual: ir.Greater, ir.Greater: ir.LessEqual, ir.GreaterEqual: ir.Less,
		ir.StrictEqual: ir.StrictNotEqual, ir.StrictNotEqual: ir.StrictEqual,
	}
)

// counted is the Load under `i++` or `--i`, or n itself.
func counted(n ir.Node) ir.Node {
	for n.Op() == ir.Unary && n.Operator() >= ir.ToNumeric {
		n = n.A()
	}
	return n
}

func (q *query) counterOf(loop *ir.Loop, r *round, via *Call) (counter, bool) {
	if len(r.tests) != 1 {
		return counter{}, false
	}
	test := r.tests[0]
	comparison := test.A()
	sides := [][2]ir.Node{{comparison.A(), comparison.B()}, {comparison.B(), comparison.A()}}
	while, isComparison := mirrored[comparison.Operator()]
	if comparison.Op() != ir.Binary || !isComparison {
		sides, while = [][2]ir.Node{{comparison}}, ir.StrictNotEqual // while (n--)
	} else {
		while = mirrored[while] // as written, with loose and strict alike
	}
	if stay := test.Fn.Blocks[test.Block()].Next[0]; !slices.Contains(r.parts[0].blocks, stay) {
		while = negated[while]
	}
	for _, side := range sides {
		if c, ok := q.steps(counted(side[0]).Var(), loop, test.Fn, via); ok {
			c.bound, c.while = side[1], while
			return c, true
		}
		while = mirrored[while]
	}
	return counter{}, false
}

// steps finds the one Store that moves v in every iteration, and its value before the loop.
func (q *query) steps(v *ir.Var, loop *ir.Loop, fn *ir.Func, via *Call) (c counter, ok bool) {
	if v == nil {
		return c, false
	}
	for _, store := range v.Stores {
		switch {
		case store.Fn != fn && store.Op() == ir.Store, store.Fn == fn && loop.Contains(store.V) && c.store.Valid():
			return c, false
		case store.Fn == fn && loop.Contains(store.V):
			c.store = store
		case store.Fn == fn && store.V < loop.Start:
			if c.start = store.A(); !fn.BlockDominates(store.Block(), loop.Header) || fn.LoopOf(store.V) != fn.LoopOf(loop.Start-1) {
				c.start = ir.Node{}
			}
		}
	}
	moved := c.store.A()
	if !c.store.Valid() || counted(moved.A()).Var() != v || fn.LoopOf(c.store.V) != loop || !everyIteration(c.store, loop) {
		return c, false
	}
	amount, isConstant := q.Number(moved.B(), via)
	switch operator := moved.Operator(); {
	case operator == ir.Increment:
		c.step = 1
	case operator == ir.Decrement:
		c.step = -1
	case operator == ir.Add && isConstant:
		c.step = amount
	case operator == ir.Subtract && isConstant:
		c.step = -amount
	}
	return c, c.step != 0
}

// everyIteration reports whether the loop cannot come round without passing n.
func everyIteration(n ir.Node, loop *ir.Loop) bool {
	return !slices.ContainsFunc(n.Fn.Predecessors(loop.Header), func(b ir.BlockID) bool {
		return b >= loop.Header && !n.Fn.BlockDominates(n.Block(), b)
	})
}

// limits gives the counter's start and bound, where both are constants.
func (q *query) limits(c counter, via *Call) (start, bound float64, ok bool) {
	start, ok = q.size(c.start, via)
	if !ok || !c.bound.Valid() {
		return start, 0, ok
	}
	bound, ok = q.size(c.bound, via)
	return start, bound, ok
}

// meanLimits is limits for a loop that may start or end at the counter of the loop around it, as in
// `for (let j = i + 1; j < n; j++)`. That counter is taken at its mean, which gives the mean of the iterations.
func (q *query) meanLimits(c counter, loop *ir.Loop, via *Call) (start, bound float64, ok bool) {
	fn := c.store.Fn
	outer := fn.LoopOf(loop.Start - 1)
	if start, bound, ok = q.limits(c, via); ok || outer == nil || outer.Kind > ir.For {
		return start, bound, ok
	}
	around, isCounted := q.counterOf(outer, iteration(fn, outer), via)
	from, to, known := q.limits(around, via)
	if !isCounted || !known {
		return 0, 0, false
	}
	mean := func(n ir.Node) (float64, bool) {
		if n.Op() == ir.Binary && n.Operator() == ir.Add && n.B().Op() == ir.Number && n.A().Var() == around.store.Var() {
			return (from+to)/2 + n.B().Number(), true
		}
		if n.Var() == around.store.Var() {
			return (from + to - around.step) / 2, true
		}
		return q.size(n, via)
	}
	start, ok = mean(c.start)
	bound, known = mean(c.bound)
	return start, bound, ok && known
}

// outgrows reports whether each iteration pushes onto the list whose length is the counter's bound.
func (q *query) outgrows(c counter, loop *ir.Loop, r *round) bool {
	list := c.bound.A().Var()
	if c.bound.Name() != catalog.Length || c.step != 1 || list == nil || len(list.Stores) > 1 {
		return false
	}
	for n := range r.nodes() {
		if n.Op() != ir.Call || n.B().Var() != list {
			continue
		}
		if api := q.callAt(n).API; api != nil && catalog.Grows(api) && len(n.List()) > 0 && !hasSpread(n) && everyIteration(n, loop) {
			changes := q.changesOf(r)
			return len(changes.mutated) == 1 && len(changes.unseen)+len(changes.sets) == 0 && !changes.leaves && !changes.hidden
		}
	}
	return false
}

// size is Number, and also knows the length of `new Array(n)` and its typed relatives.
func (q *query) size(n ir.Node, via *Call) (float64, bool) {
	if v := n.A().Var(); n.Op() == ir.Get && n.Name() == catalog.Length && v != nil && len(v.Stores) == 1 {
		if made := v.Stores[0].A(); made.Op() == ir.New && len(made.List()) == 1 && catalog.TakesLength(CalleeName(made)) {
			n = made.Arg(0)
		}
	}
	return q.Number(n, via)
}

// maxSimulated bounds the steps taken to see whether a fraction lands on its bound.
const maxSimulated = 100_000

// diverges reports whether the counter can never meet its bound.
func (q *query) diverges(c counter, r *round) bool {
	start, bound, known := q.limits(c, nil)
	switch c.while {
	case ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual:
		isUpper := c.while == ir.Less || c.while == ir.LessEqual
		if isUpper == (c.step > 0) || known && (isUpper && start > bound || !isUpper && start < bound) {
			return false
		}
		in, changes := q.inputsOf(r, c.bound), q.changesOf(r)
		isPlainLength := c.bound.Name() == catalog.Length && c.bound.A().Var() != nil &&
			!slices.ContainsFunc(changes.unseen, func(call *Call) bool { return gets(call, c.bound.A().Var()) })
		return !in.varies && len(in.clocks) == 0 && !changes.leaves && !in.changedBy(changes) && (isPlainLength || !in.exposedTo(changes))
	case ir.StrictNotEqual:
		if !known || q.changesOf(r).leaves {
			return false
		}
		for range maxSimulated {
			if start == bound || (start > bound) == (c.step > 0) {
				return start != bound
			}
			start += c.step
		}
	default:
	}
	return false
}

// trips is how many iterations the loop provably makes, or 0.
func (q *query) trips(fn *ir.Func, loop *ir.Loop, via *Call) float64 {
	if loop.Kind > ir.For || loop.End-loop.Start > maxLoopSize {
		return 0
	}
	c, ok := q.counterOf(loop, iteration(fn, loop), via)
	if !ok {
		return 0
	}
	start, bound, known := q.meanLimits(c, loop, via)
	if !known || math.IsInf(bound, 0) {
		return 0
	}
	steps := (bound - start) / c.step
	switch rises := c.step > 0; {
	case c.while == ir.Less && rises, c.while == ir.Greater && !rises, c.while == ir.StrictNotEqual:
		return max(0, math.Ceil(steps))
	case c.while == ir.LessEqual && rises, c.while == ir.GreaterEqual && !rises:
		return max(0, math.Floor(steps)+1)
	default:
		return 0
	}
}

// HeavyIterations is the count from which a loop that never yields is felt as a stall.
const HeavyIterations = 1e8

// maxLoopCalls bounds the calls that are followed to find loops inside loops.
const maxLoopCalls = 3

// Iterations is how often the innermost loop runs, provably, in one pass through a loop that never yields: the loop
// itself, or one nested in it, also through calls. via is a call of the loop's function, or nil. It is 0 where unknown.
func (p *Program) Iterations(loop *Loop, via *Call) float64 {
	q := p.ask()
	defer q.done()
	return q.iterations(loop.Fn, loop.Loop, via, maxLoopCalls)
}

func (q *query) iterations(fn *ir.Func, loop *ir.Loop, via *Call, depth int) float64 {
	trips := q.trips(fn, loop, via)
	if trips == 0 || suspension(fn, loop.Range).Valid() {
		return 0
	}
	return trips * max(1, q.heaviestIn(fn, loop, via, depth))
}

// heaviestIn gives the most iterations of any loop or call that cannot be avoided in outer, or in fn where outer is nil.
func (q *query) heaviestIn(fn *ir.Func, outer *ir.Loop, via *Call, depth int) (most float64) {
	isSure := func(n ir.Node) bool {
		if outer == nil {
			return fn.LoopOf(n.V) == nil && Unavoidable(n)
		}
		return fn.LoopOf(n.V) == outer && everyIteration(n, outer)
	}
	for i := range fn.Loops {
		if inner := &fn.Loops[i]; isSure(fn.Node(inner.Start - 1)) {
			most = max(most, q.iterations(fn, inner, via, depth))
		}
	}
	calls := q.calls(fn)
	for i := range calls {
		if call := &calls[i]; depth > 0 && call.Func != nil && len(call.Func.Loops) > 0 && !call.Func.Async && !call.Func.Generator && isSure(call.Node) {
			most = max(most, q.heaviestIn(call.Func, nil, call, depth-1))
		}
	}
	return most
}

// Counter gives the variable that counts a loop and its step, or nil, and how many iterations of other loops each
// of its own holds: 1 at least.
func (p *Program) Counter(loop *Loop) (variable *ir.Var, step, inner float64) {
	q := p.ask()
	defer q.done()
	c, ok := q.counterOf(loop.Loop, iteration(loop.Fn, loop.Loop), nil)
	if !ok {
		return nil, 0, 1
	}
	return c.store.Var(), c.step, max(1, q.heaviestIn(loop.Fn, loop.Loop, nil, maxLoopCalls))
}

// DependsOnArguments reports whether a loop's head reads a parameter as a number, so that callers decide its length.
func (p *Program) DependsOnArguments(loop *Loop) bool {
	for n := range loop.Fn.Nodes(ir.Range{Start: loop.Init.Start, End: loop.Test.End}) {
		if n.Op() == ir.Load && n.Var().Kind == ir.Parameter && loop.Fn.Node(n.V+1).Op() != ir.Get {
			return true
		}
	}
	return false
}
