package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// MaxCallers bounds a walk from a function up through its callers.
const MaxCallers = 200

// Since says when the instruction n runs, relative to a call of root, which has n inside it. A nil root stands for
// the top level. There is one run for each way to get there:
//   - Now, where root gets there without giving up the thread. Site is the instruction in root that leads to n.
//   - Microtask with an Await as Site, where an await comes first.
//   - Otherwise, the run of the nearest callback on the way.
//
// It is empty where nothing leads to n.
func (p *Program) Since(root *ir.Func, n ir.Node) []Run {
	q := p.ask()
	defer q.done()
	return q.since(root, n)
}

func (q *query) since(root *ir.Func, n ir.Node) []Run {
	var runs []Run
	var seen []*ir.Func
	var climb func(n ir.Node, repeats bool)
	climb = func(n ir.Node, repeats bool) {
		fn := n.Fn
		repeats = repeats || fn.LoopOf(n.V) != nil
		if fn.Generator || root != nil && !fn.Within(root) || len(seen) > MaxCallers {
			runs = append(runs, Run{})
			return
		}
		awaits, atOnce := LastAwaits(n)
		for _, await := range awaits {
			runs = append(runs, Run{When: catalog.Microtask, Site: await, Origin: await, Repeats: repeats})
		}
		switch {
		case !atOnce || slices.Contains(seen, fn):
			return
		case fn == root || fn.Parent == nil:
			runs = append(runs, Run{When: catalog.Now, Site: n, Origin: n, Repeats: repeats})
			return
		}
		seen = append(seen, fn)
		for _, run := range q.runs(fn) {
			if run.When == catalog.Now {
				climb(run.Site, repeats || run.Repeats)
			} else {
				runs = append(runs, run)
			}
		}
	}
	climb(n, false)
	return runs
}

// LastAwaits lists each Await that can be the last one before n in its function, and reports whether n can also be
// reached with no await at all.
func LastAwaits(n ir.Node) (awaits []ir.Node, atOnce bool) {
	fn := n.Fn
	if !fn.Async {
		return nil, true
	}
	type stretch struct {
		block  ir.BlockID
		end    ir.Value
		throws bool // control may leave at any instruction, so an await hides nothing before it
	}
	seen := map[stretch]bool{}
	for pending := []stretch{{block: n.Block(), end: n.V}}; len(pending) > 0; {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		open := true
		for v := at.end - 1; open && v >= fn.Blocks[at.block].Start; v-- {
			if await := fn.Node(v); await.Op() == ir.Await {
				if !slices.Contains(awaits, await) {
					awaits = append(awaits, await)
				}
				open = at.throws
			}
		}
		if !open {
			continue
		}
		atOnce = atOnce || at.block == 0
		for _, b := range fn.Predecessors(at.block) {
			if before := (stretch{b, fn.Blocks[b].End, fn.Blocks[b].Handler == at.block}); !seen[before] {
				seen[before] = true
				pending = append(pending, before)
			}
		}
	}
	return awaits, atOnce
}

// Unavoidable reports whether every path from the start of n's function to a return passes n.
func Unavoidable(n ir.Node) bool {
	for exit := range Exits(n.Fn) {
		if !n.Dominates(exit) {
			return false
		}
	}
	return n.Reachable()
}

// Suspension is the first await or yield in a range, or the zero Node.
func Suspension(fn *ir.Func, r ir.Range) ir.Node {
	for n := range fn.Nodes(r) {
		if n.Op().Suspends() {
			return n
		}
	}
	return ir.Node{}
}

// HasAwait reports whether any of the instructions is an await. An async function with none runs to its end at once.
func HasAwait(code []ir.Instr) bool {
	return slices.ContainsFunc(code, func(in ir.Instr) bool { return in.Op == ir.Await })
}
