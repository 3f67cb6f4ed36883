package flow

import (
	"iter"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// round is code that repeats: one iteration of a loop, or the functions that queue each other again.
type round struct {
	parts []part
	// tests are the Branches that decide whether it repeats.
	tests []ir.Node
	// escapes is set where some path leaves the round.
	escapes bool
	// reentered is set where each round is a new call, with new arguments.
	reentered bool
}

// part is the blocks of one function that a round runs.
type part struct {
	fn     *ir.Func
	blocks []ir.BlockID // ascending
}

func (r *round) nodes() iter.Seq[ir.Node] {
	return func(yield func(ir.Node) bool) {
		for _, part := range r.parts {
			for _, b := range part.blocks {
				for v := part.fn.Blocks[b].Start; v < part.fn.Blocks[b].End; v++ {
					if !yield(part.fn.Node(v)) {
						return
					}
				}
			}
		}
	}
}

func (r *round) runs(fn *ir.Func) bool {
	return slices.ContainsFunc(r.parts, func(part part) bool { return part.fn == fn })
}

func (r *round) contains(n ir.Node) bool {
	return slices.ContainsFunc(r.parts, func(part part) bool {
		if part.fn != n.Fn {
			return false
		}
		_, found := slices.BinarySearch(part.blocks, n.Block())
		return found
	})
}

// fate is where control can go from a block, in one pass from the top of a region down.
type fate struct {
	id           int32 // blocks with the same id are sure to meet
	hits, misses bool  // it can reach the goal; it can end without
}

// survey finds what decides whether control gets from block first to the goal, in the blocks up to end. The goal is a
// block, or, where it is first itself, the way back to it. It gives the blocks on the way, and the deciding Branches.
func survey(fn *ir.Func, first, end, goal ir.BlockID, again bool) (way []ir.BlockID, tests []ir.Node, misses bool) {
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
		return nil, nil, true
	}
	return way, tests, fates[0].misses
}

func endBlock(fn *ir.Func, loop *ir.Loop) ir.BlockID { return fn.BlockOf(loop.End-1) + 1 }

// iteration is the round of a loop. It has no blocks where the loop never comes round.
func iteration(fn *ir.Func, loop *ir.Loop) *round {
	way, tests, misses := survey(fn, loop.Header, endBlock(fn, loop), loop.Header, true)
	return &round{parts: []part{{fn, way}}, tests: tests, escapes: misses}
}

// Guards lists the Branches that decide whether n runs, in one iteration of loop or, where that is nil, in one call.
func Guards(n ir.Node, loop *ir.Loop) []ir.Node {
	first := ir.BlockID(0)
	if loop != nil {
		first = loop.Header
	}
	_, tests, _ := survey(n.Fn, first, n.Block()+1, n.Block(), false)
	return tests
}
