package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// fate is where control can go from a block, in one pass from the top of a region down.
type fate struct {
	id           int32 // blocks with the same id are sure to meet
	hits, misses bool  // it can reach the goal; it can end without
}

// Way is how control can get from one block of a function to another.
type Way struct {
	Blocks []ir.BlockID // those on the way, ascending; empty where there is no way
	Tests  []ir.Node    // the Branches that decide whether it gets there
	Misses bool         // some path does not get there
}

// Survey finds what decides whether control gets from block first to the goal, in the blocks up to end. The goal is a
// block, or, where it is first itself, the way back to it.
func Survey(fn *ir.Func, first, end, goal ir.BlockID, again bool) Way {
	var way []ir.BlockID
	var tests []ir.Node
	hit, miss := fate{id: -1, hits: true}, fate{id: -2, misses: true}
	fates := make([]fate, end-first)
	along := func(from, to ir.BlockID) fate {
		switch {
		case to == first && again:
			return hit
		case to <= first || to >= end:
			return miss
		case to <= from: // round an inner loop
			return fate{id: int32(-3 - to), hits: again || to <= goal}
		}
		return fates[to-first]
	}
	for b := end - 1; b >= first; b-- {
		next, result := fn.Blocks[b].Next, miss
		switch {
		case b == goal && !again:
			result = hit
		case next[1] != ir.NoBlock:
			yes, no := along(b, next[0]), along(b, next[1])
			if result = yes; yes.id != no.id {
				result = fate{id: int32(b), hits: yes.hits || no.hits, misses: yes.misses || no.misses}
				if result.hits && result.misses {
					tests = append(tests, fn.Terminator(b))
				}
			}
		case next[0] != ir.NoBlock:
			result = along(b, next[0])
		}
		if fates[b-first] = result; result.hits {
			way = append(way, b)
		}
	}
	slices.Reverse(way)
	slices.Reverse(tests)
	if !fates[0].hits {
		return Way{Misses: true}
	}
	return Way{way, tests, fates[0].misses}
}

// Guards lists the Branches that decide whether n runs, in one iteration of loop or, where that is nil, in one call.
// So it has both tests of an earlier `if (a && b) return`.
func Guards(n ir.Node, loop *ir.Loop) []ir.Node { return wayTo(n, loop).Tests }

func wayTo(n ir.Node, loop *ir.Loop) Way {
	first := ir.BlockID(0)
	if loop != nil {
		first = loop.Header
	}
	way := Survey(n.Fn, first, n.Block()+1, n.Block(), false)
	// Only an exception leads into a catch: the way there is the way to its try, and then the way inside the clause.
	for _, try := range slices.Backward(n.Fn.Tries) {
		if len(way.Blocks) == 0 && try.Catch.Contains(n.V) && (loop == nil || loop.Contains(try.Body.Start)) {
			before := wayTo(n.Fn.Node(try.Body.Start), loop)
			inside := Survey(n.Fn, n.Fn.BlockOf(try.Catch.Start), n.Block()+1, n.Block(), false)
			return Way{slices.Concat(before.Blocks, inside.Blocks), slices.Concat(before.Tests, inside.Tests), true}
		}
	}
	return way
}

// leadsOn reports whether the way goes on from a test where that holds, or where it does not.
func (w Way) leadsOn(test ir.Node, holds bool) bool {
	next := test.Fn.Blocks[test.Block()].Next[1]
	if holds {
		next = test.Fn.Blocks[test.Block()].Next[0]
	}
	_, found := slices.BinarySearch(w.Blocks, next)
	return found
}
