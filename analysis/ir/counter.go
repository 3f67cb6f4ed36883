package ir

import "slices"

// Counted is the Load under `i++` or `--i`, or n itself.
func (n Node) Counted() Node {
	for n.Op() == Unary && n.Operator() >= ToNumeric {
		n = n.A()
	}
	return n
}

// Step is what a Store such as `i++` or `left -= size` adds to its own variable. Number gives the value of an amount.
func (n Node) Step(number func(Node) (float64, bool)) (step float64, ok bool) {
	moved := n.A()
	if n.Op() != Store || moved.Op() != Unary && moved.Op() != Binary || moved.A().Counted().Var() != n.Var() {
		return 0, false
	}
	switch moved.Operator() {
	case Increment:
		return 1, true
	case Decrement:
		return -1, true
	case Add:
		return number(moved.B())
	case Subtract:
		step, ok = number(moved.B())
	default:
	}
	return -step, ok
}

// AlwaysPasses reports whether the loop cannot come round without passing n.
func (l *Loop) AlwaysPasses(n Node) bool {
	return !slices.ContainsFunc(n.Fn.Predecessors(l.Header), func(b BlockID) bool {
		return b >= l.Header && !n.Fn.BlockDominates(n.Block(), b)
	})
}
