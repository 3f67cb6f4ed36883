package interp

import (
	"maps"
	"math"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// finalCount works out where the counter of `for (…; i < bound; i++)` ends, if the loop ends only
// by its test. It gives the counter's load, which is invalid for any other loop.
func finalCount(f *frame, loop *ir.Loop) (counter ir.Node, final float64) {
	code := f.code
	if loop.Kind != ir.For || loop.Test.End == loop.Test.Start {
		return ir.Node{}, 0
	}
	var test ir.Node
	for node := range code.Nodes(loop.Test) {
		if node.Op() == ir.Branch {
			test = node.A()
		}
	}
	isBelow := test.Op() == ir.Binary && (test.Operator() == ir.Less || test.Operator() == ir.LessEqual)
	if !isBelow || test.A().Op() != ir.Load || test.A().Slot() < 0 || !isSteady(loop, test.B()) {
		return ir.Node{}, 0
	}
	stores := storesDuring(code, loop, test.A().Var())
	count, _ := f.registers[test.A().V].(float64)
	bound, isKnown := f.registers[test.B().V].(float64)
	if len(stores) != 1 || stores[0].Fn != code || !loop.Update.Contains(stores[0].V) || !isKnown || !isInteger(count) {
		return ir.Node{}, 0
	}
	if step, _ := stores[0].Step(literalNumber); step != 1 || !loop.AlwaysPasses(stores[0]) {
		return ir.Node{}, 0
	}
	if test.Operator() == ir.Less {
		return test.A(), math.Ceil(bound)
	}
	return test.A(), math.Floor(bound) + 1
}

// storesDuring gives the assignments to a variable that may run while a loop does.
func storesDuring(code *ir.Func, loop *ir.Loop, variable *ir.Var) []ir.Node {
	return slices.DeleteFunc(slices.Clone(variable.Stores), func(store ir.Node) bool {
		if store.Fn == code {
			return !loop.Contains(store.V)
		}
		return store.Op() == ir.Init || !makesCalls(code, loop)
	})
}

func isSteady(loop *ir.Loop, bound ir.Node) bool {
	if bound.Op() == ir.Load {
		return bound.Slot() >= 0 && len(storesDuring(bound.Fn, loop, bound.Var())) == 0
	}
	return bound.Op() == ir.Number
}

func makesCalls(code *ir.Func, loop *ir.Loop) bool {
	for node := range code.Nodes(loop.Range) {
		if node.Op().IsCall() || node.Op() == ir.Step {
			return true
		}
	}
	return false
}

// onlyCountsUp reports whether each assignment adds a small, positive constant to its own variable.
func onlyCountsUp(stores []ir.Node) bool {
	const largestStep = 1000
	return !slices.ContainsFunc(stores, func(store ir.Node) bool {
		step, ok := store.Step(literalNumber)
		return !ok || step < 0 || step > largestStep
	})
}

func literalNumber(node ir.Node) (float64, bool) {
	if node.Op() != ir.Number {
		return 0, false
	}
	return node.Number(), true
}

// isCounter reports whether a variable only counts up once it is declared.
func isCounter(variable *ir.Var) bool {
	return onlyCountsUp(slices.DeleteFunc(slices.Clone(variable.Stores), func(store ir.Node) bool { return store.Op() == ir.Init }))
}

// countFrom stands for a counter that has reached floor, and may have gone on for any time.
func countFrom(floor float64) Value {
	const unreachable = 1e30
	return NumberIn(floor, max(floor, unreachable))
}

// floors has the present value of the variables that a loop only counts up, by slot.
type floors map[int32]float64

func (m *Machine) counterFloors(f *frame, loop *ir.Loop) floors {
	found := floors{}
	for node := range f.code.Nodes(loop.Range) {
		if node.Op() != ir.Store || node.Slot() < 0 {
			continue
		}
		// A call may come back into this function, and reach any assignment to a variable that it shares.
		mayReenter := int(node.Slot()) >= f.code.Own && makesCalls(f.code, loop)
		if !onlyCountsUp(storesDuring(f.code, loop, node.Var())) || mayReenter && !isCounter(node.Var()) {
			continue
		}
		if value := m.peek(f, node.Slot()); KindsOf(value) == KindNumber {
			if bounds, ok := BoundsOf(value); ok {
				found[node.Slot()] = bounds.Min
			}
		}
	}
	return found
}

// keep gives the counters their lower bounds in the state at a loop's end, which may be nil.
func (fl floors) keep(f *frame, end *state) {
	if end == nil {
		return
	}
	for _, slot := range slices.Sorted(maps.Keys(fl)) {
		end.set(f, slot, countFrom(fl[slot]))
	}
}
