package loops

import (
	"iter"
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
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

func endBlock(fn *ir.Func, loop *ir.Loop) ir.BlockID { return fn.BlockOf(loop.End-1) + 1 }

// iteration is the round of a loop. It has no blocks where the loop never comes round.
func iteration(fn *ir.Func, loop *ir.Loop) *round {
	way := flow.Survey(fn, loop.Header, endBlock(fn, loop), loop.Header, true)
	return &round{parts: []part{{fn, way.Blocks}}, tests: way.Tests, escapes: way.Misses}
}
