package interp

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// skipRecursion stands in for a recursive call that cannot be followed. It is false for any other call.
func (m *Machine) skipRecursion(callee *Object, call Call) (result Value, skipped bool) {
	target := callee.function
	if m.recursesBlindly(target.code) {
		m.Escape(callee)
		return m.Apply(newSkipped("the recursive call of "+target.name, ""), call), true
	}
	overflows, isLong := m.depth >= maxDepth-1, m.Steps > 2*m.LongLoop
	if !overflows && !isLong || m.top == nil || m.top.callee != callee || !m.onlyComputes(target, call) {
		return nil, false
	}
	written := m.analyses.footprintOf(target.code).writes
	if overflows && len(target.code.Blocks) == 1 {
		// It calls itself without a test, so a real stack overflows too, only deeper.
		for i, cell := range target.captured {
			if written[target.code.Slots[target.code.Own+i]] {
				m.write(cell, NewUnknown(KindPrimitive))
			}
		}
		m.host.Stalls()
		m.ThrowError("RangeError", "Maximum call stack size exceeded")
	}
	writesOutside := slices.ContainsFunc(target.code.Slots[target.code.Own:], func(variable *ir.Var) bool {
		return written[variable]
	})
	if overflows || writesOutside {
		return nil, false
	}
	m.host.Stalls()
	return NewUnknown(KindPrimitive), true
}

// recursesBlindly reports whether a function calls itself under a condition that is not known.
func (m *Machine) recursesBlindly(code *ir.Func) bool {
	if m.journal == nil || m.journal.attempt {
		return false
	}
	blind := false
	for f := m.top; f != nil; f = f.caller {
		if blind = blind || f.region != nil; blind && f.code == code && !f.library {
			return true
		}
	}
	return false
}

// onlyComputes reports whether a call does nothing but arithmetic on primitives, and calls of the same function.
func (m *Machine) onlyComputes(target *function, call Call) bool {
	code := target.code
	isObject := func(value Value) bool { return KindsOf(value)&KindObject != 0 }
	if code.Async || code.Generator || call.Open || call.NewTarget != nil || slices.ContainsFunc(call.Args, isObject) {
		return false
	}
	m.Steps += len(code.Code) / 4
	isItself := func(node ir.Node) bool {
		return node.Op() == ir.Load && len(node.Var().Stores) == 1 && node.Var().Stores[0].A().Func() == code
	}
	for node := range code.All() {
		switch op := node.Op(); op {
		case ir.Call:
			if !isItself(node.A()) {
				return false
			}
		case ir.Load, ir.Init, ir.Store:
			slot := int(node.Slot()) - code.Own
			if node.Slot() < 0 || slot >= 0 && !isItself(node) && isObject(m.read(target.captured[slot], "")) {
				return false
			}
		case ir.Argument, ir.Unary, ir.Binary, ir.Move, ir.Phi, ir.Jump, ir.Branch, ir.Return:
		default:
			if !op.IsLiteral() {
				return false
			}
		}
	}
	return true
}
