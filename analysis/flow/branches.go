package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// Deciders lists the Branch instructions that decide whether n is reached: one side can lead to it and the other
// cannot, short of going round a loop. So it has both tests of an earlier `if (a && b) return`.
func Deciders(n ir.Node) []ir.Node {
	fn, last := n.Fn, n.Block()
	leads := make([]bool, len(fn.Blocks))
	leads[last] = true
	var deciders []ir.Node
	for b := last - 1; b >= 0; b-- {
		block := &fn.Blocks[b]
		goesOn := func(next ir.BlockID) bool { return next > b && leads[next] }
		leads[b] = goesOn(block.Next[0]) || goesOn(block.Next[1]) || goesOn(block.Handler)
		if branch := fn.Terminator(b); branch.Op() == ir.Branch && goesOn(block.Next[0]) != goesOn(block.Next[1]) {
			// A loop's own test decides only how often.
			if loop := fn.LoopOf(branch.V); loop == nil || !loop.Test.Contains(branch.V) && branch.A().Op() != ir.Done {
				deciders = append(deciders, branch)
			}
		}
	}
	return deciders
}

// Ingredients lists the instructions that n's value is made from, itself included. It looks through the variables
// of n's own function.
func Ingredients(n ir.Node) []ir.Node {
	const most = 200
	found := []ir.Node{n}
	add := func(part ir.Node) {
		if len(found) < most && part.Fn == n.Fn && !slices.Contains(found, part) {
			found = append(found, part)
		}
	}
	for i := 0; i < len(found); i++ { //nolint:intrange // the list grows meanwhile
		part := found[i]
		for operand := range part.Operands() {
			add(operand)
		}
		switch v := part.Var(); {
		case part.Op() == ir.Object:
			for _, define := range part.Args() {
				add(define)
			}
		case part.Op() == ir.Load && v.Owner == n.Fn:
			for _, store := range v.Stores {
				add(store.A())
			}
		}
	}
	return found
}
