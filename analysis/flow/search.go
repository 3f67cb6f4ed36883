package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// Search looks for a path through one function that leaves it with some duty undone, such as clearing a timer.
// Unlike a walk, it follows exceptions, and leaves a finally block by the way that it came in.
type Search struct {
	// Stops is true of an instruction that does the duty.
	Stops func(ir.Node) bool
	// Fails is true of an instruction that may throw. A throw statement always does.
	Fails func(ir.Node) bool
	// Accepts, if set, chooses among the paths that are found.
	Accepts func(Path) bool
}

// Path is a way out of a function.
type Path struct {
	// End is the Return, or else the instruction whose exception leaves the function.
	End ir.Node
	// Catch is the start of the last catch clause on the way, or the zero Node.
	Catch ir.Node
	Turns []Turn
}

// Turn is a test on a path, and its outcome.
type Turn struct {
	Branch ir.Node
	Holds  bool
}

// Throws reports whether the path leaves by an exception.
func (p Path) Throws() bool { return p.End.Op() != ir.Return }

// Test is what the turn tests, without any `!` before it, and whether that holds.
func (t Turn) Test() (test ir.Node, holds bool) {
	test, holds = t.Branch.A(), t.Holds
	for test.Op() == ir.Unary && test.Operator() == ir.Not {
		test, holds = test.A(), !holds
	}
	return test, holds
}

// position is where a search stands.
type position struct {
	at ir.Value
	// way is the last Move by which a finally block was entered, whose number says how that block is left.
	way    ir.Value
	thrown ir.Value // what threw the exception that is on its way out
}

type searcher struct {
	Search
	fn   *ir.Func
	seen map[position]bool
}

// From finds a path that starts at the instruction start, which is 0 for the function's entry.
func (s Search) From(fn *ir.Func, start ir.Value) (Path, bool) {
	return (&searcher{s, fn, map[position]bool{}}).visit(position{start, ir.None, ir.None}, Path{})
}

// maxPositions bounds a search, and so Go's stack.
const maxPositions = 2000

func (s *searcher) visit(at position, path Path) (Path, bool) {
	if s.seen[at] || len(s.seen) > maxPositions {
		return Path{}, false
	}
	s.seen[at] = true
	block := &s.fn.Blocks[s.fn.BlockOf(at.at)]
	for n := range s.fn.Nodes(ir.Range{Start: at.at, End: block.End}) {
		switch op := n.Op(); {
		case s.Stops(n):
			return Path{}, false
		case op == ir.Caught && !n.Has(ir.Implicit):
			path.Catch, at.thrown = n, ir.None
		case op == ir.Move && n.A().Op() == ir.Number && n.A().Has(ir.Implicit):
			at.way = n.V
		case op == ir.Return:
			return s.end(n, path)
		case op == ir.Throw:
			if !n.Has(ir.Implicit) || at.thrown == ir.None {
				at.thrown = n.V
			}
			return s.throw(block, at, path)
		case s.Fails(n):
			if found, ok := s.throw(block, position{way: at.way, thrown: n.V}, path); ok {
				return found, true
			}
		}
	}
	last := s.fn.Node(block.End - 1)
	for side, next := range block.Next {
		if next == ir.NoBlock || last.Op() == ir.Branch && !s.mayTake(last, side == 0, at.way) {
			continue
		}
		onward := path
		if last.Op() == ir.Branch && last.A().Op() != ir.Done && !isWayOut(last.A()) {
			onward.Turns = append(slices.Clip(path.Turns), Turn{last, side == 0})
		}
		if found, ok := s.visit(position{s.fn.Blocks[next].Start, at.way, at.thrown}, onward); ok {
			return found, true
		}
	}
	return Path{}, false
}

func (s *searcher) throw(from *ir.Block, at position, path Path) (Path, bool) {
	if from.Handler == ir.NoBlock {
		return s.end(s.fn.Node(at.thrown), path)
	}
	at.at = s.fn.Blocks[from.Handler].Start
	return s.visit(at, path)
}

func (s *searcher) end(at ir.Node, path Path) (Path, bool) {
	path.End = at
	return path, s.Accepts == nil || s.Accepts(path)
}

// mayTake rules out the false side of `while (true)`, and the ways out of a finally block that was entered otherwise.
func (s *searcher) mayTake(branch ir.Node, holds bool, way ir.Value) bool {
	test := branch.A()
	if test.Op() == ir.True && branch.Operator() == ir.IsTruthy {
		return holds
	}
	move := s.fn.Node(way)
	if !isWayOut(test) || !move.Valid() || ir.Value(move.Instr().X) != test.A().V {
		return true
	}
	return holds == (move.A().Number() == test.B().Number())
}

// isWayOut recognises the test by which a finally block chooses how it is left.
func isWayOut(test ir.Node) bool {
	return test.Op() == ir.Binary && test.A().Op() == ir.Phi && test.A().Has(ir.Implicit) && test.B().Op() == ir.Number
}
